class: GalaxyWorkflow
label: Train an m6A ensemble
doc: Trains one model on your sites in mRNAs and one on those in lncRNAs, blends them to suit lncRNAs, and tests the blend on sites that it has not seen.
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
  sites:
    type: collection
    collection_type: list
    doc: Measured single-base m6A sites, one file for each data set.
  mode:
    type: string
    default: mature
    restrictions: [mature, full, intron]
    doc: Spliced RNA (mature), pre-RNA with its introns (full), or only those (intron).
  min_support:
    type: int
    default: 1
    doc: How many data sets must report a site.
  split:
    type: string
    default: gene
    restrictions: [gene, chromosome, random]
    doc: What stays together in the test set and in each fold. A random split flatters the model.
outputs:
  model:
    outputSource: blend/output
  alpha:
    outputSource: blend/summary
  metrics:
    outputSource: evaluate/metrics
  roc:
    outputSource: evaluate/roc
  precision_recall:
    outputSource: evaluate/precision_recall
steps:
  scan:
    doc: List the DRACH sites.
    tool_id: m6a_scan
    state:
      sequences: {source: history}
    in:
      sequences|genome: genome
      sequences|annotation: annotation
      sequences|mode: mode
  label:
    doc: Mark the known sites, draw unmodified ones, and set a test set aside.
    tool_id: m6a_label
    state:
      sequences: {source: history}
      known: {grouping: files}
    in:
      candidates: scan/output
      sequences|genome: genome
      known|sites: sites
      min_support: min_support
      testing|split: split
  annotate:
    doc: Describe each site's surroundings and its place in its transcript.
    tool_id: m6a_annotate
    state:
      sequences: {source: history}
    in:
      candidates: label/output
      sequences|genome: genome
      sequences|annotation: annotation
  train on mRNA:
    doc: Learn from protein-coding genes.
    tool_id: m6a_train
    state: {genes: mRNA}
    in:
      features: annotate/output
  train on lncRNA:
    doc: Learn from lncRNA genes.
    tool_id: m6a_train
    state: {genes: lncRNA}
    in:
      features: annotate/output
  blend:
    doc: Find the blend of the two that suits lncRNAs best.
    tool_id: m6a_ensemble
    state: {genes: lncRNA}
    in:
      first|model: train on mRNA/output
      second|model: train on lncRNA/output
      features: annotate/output
  score:
    doc: Score the labelled sites with the blend.
    tool_id: m6a_predict
    state:
      sequences: {source: features}
    in:
      sequences|features: annotate/output
      model: blend/output
  evaluate:
    doc: Measure it on the test set.
    tool_id: m6a_evaluate
    state:
      predictors: [{names: ensemble}]
    in:
      predictors_0|predictions: score/output
