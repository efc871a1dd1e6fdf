name: m6aflow
owner: m6aflow
description: Predict m6A sites base by base in mRNA, long non-coding RNA and introns
long_description: |
  m6aflow scores every candidate N6-methyladenosine site of a genome or of RNA sequences, ranks the sites in
  MeRIP-seq peaks, finds those that variants create or destroy, and trains models on measured sites.
type: unrestricted
categories:
  - Epigenetics
  - RNA
  - Transcriptomics
exclude:
  - workflows
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }}, from the m6aflow suite"
suite:
  name: suite_m6aflow
  description: Predict m6A sites base by base in mRNA, long non-coding RNA and introns
