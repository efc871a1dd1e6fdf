- doc: Pre-RNA of the example genome
  job:
    genome: {class: File, path: ../test-data/genome.fa.gz, filetype: fasta.gz}
    annotation: {class: File, path: ../test-data/genes.gtf.gz, filetype: gtf.gz}
    mode: full
  outputs:
    sites:
      asserts:
        - that: has_line_matching
          expression: 'chr20\t.*\tlncRNA\t.*\tintron\t[0-9.e-]+\t(none|low|medium|high)'
          min: 100
        - that: has_line_matching
          expression: 'chr20\t308249\t.*\tSOX12\t.*\tAAACT\t3UTR\t.*'
    report:
      asserts:
        - that: has_text
          text: genes.gtf
