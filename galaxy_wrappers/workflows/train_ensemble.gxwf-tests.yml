- doc: Simulated sites on the example genome, which say nothing about accuracy
  job:
    genome: {class: File, path: ../test-data/genome.fa.gz, filetype: fasta.gz}
    annotation: {class: File, path: ../test-data/genes.gtf.gz, filetype: gtf.gz}
    sites:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: simulated a, path: ../test-data/sites_a1.bed, filetype: bed}
        - {class: File, identifier: simulated b, path: ../test-data/sites_b.bed, filetype: bed}
    mode: mature
    min_support: 1
    split: random  # the example has too few lncRNA genes to split by gene
  outputs:
    alpha:
      asserts:
        - that: has_text_matching
          expression: '"alpha": (0\.[0-9]|1\.0)\b'
        - that: has_text
          text: lncRNA
    metrics:
      asserts:
        - that: has_text
          text: auroc
        - that: has_line_matching
          expression: 'ensemble\t.*\t0\.[0-9]+\t.*'
