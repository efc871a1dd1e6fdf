class: GalaxyWorkflow
label: Predict m6A sites
doc: Scores every candidate m6A site of a genome with the built-in model, and makes a report to browse.
license: MIT
creator:
  - class: Organization
    name: m6aflow
inputs:
  genome:
    type: data
    format: [fasta, fasta.gz, twobit]
    doc: The genome.
  annotation:
    type: data
    format: [gtf, gtf.gz, gff3, gff3.gz, gff, bed]
    doc: Its genes, as GTF, GFF3 or BED12.
  mode:
    type: string
    default: mature
    restrictions: [mature, full, intron]
    doc: Spliced RNA (mature), pre-RNA with its introns (full), or only those (intron).
outputs:
  sites:
    outputSource: predict/output
  report:
    outputSource: browse/report
  track:
    outputSource: browse/track
steps:
  predict:
    doc: Give each DRACH site its probability.
    tool_id: m6a_predict
    state:
      sequences: {source: history}
    in:
      sequences|genome: genome
      sequences|annotation: annotation
      sequences|mode: mode
  browse:
    doc: Make the report and the track for genome browsers.
    tool_id: m6a_report
    state: {keep_track: true}
    in:
      predictions: predict/output
      summary: predict/summary
      annotation: annotation
