description: LITHOPHONE (Liu et al. 2020), 84 sequence and 60 genomic features in a random forest
learner: forest
# The numbers are the paper's. docs/features.md says which members of each range are inferred.
features:
  - sequence
  # 1-10: regions
  - TSS
  - TSS_A
  - exon_stop
  - alternative_exon
  - constitutive_exon
  - internal_exon
  - long_exon
  - last_exon
  - last_exon_400bp
  - intron
  # 11-14: distances and lengths
  - dist_sj_5_p2000
  - dist_sj_3_p2000
  - length_gene_ex
  - length_gene_full
  # 15-32, 33-36: the five-mer, and other motifs nearby
  - motif_flags
  - motif_clustering
  # 37-40: the score tracks PC (phastCons) and FC (fitCons)
  - PC_1bp
  - PC_101bp
  - FC_1bp
  - FC_101bp
  # 41-42: folding
  - struct_hybridize
  - struct_loop
  # 43-56: overlap tracks
  - HNRNPC_eCLIP
  - YTHDC1_TREW
  - YTHDF1_TREW
  - YTHDF2_TREW
  - METTL3_TREW
  - METTL14_TREW
  - WTAP_TREW
  - METTL16_CLIP
  - ALKBH5_PARCLIP
  - FTO_CLIP
  - FTO_eCLIP
  - TargetScan
  - Verified_miRtargets
  - miR_targeted_genes
  # 57-60: the gene, and G+C content
  - isoform_num
  - exon_num
  - GC_cont_genes
  - GC_cont_101bp
