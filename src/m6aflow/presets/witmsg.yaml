description: WITMSG (Liu et al. 2020), 84 sequence and 57 genomic features in a random forest
learner: forest
# The numbers are the paper's. docs/features.md says which members of each range are inferred.
features:
  - sequence
  # 1-4: regions
  - TSS
  - Stop_codons
  - exon_stop
  - intron
  # 5-6: lengths
  - length_gene_ex
  - length_gene_full
  # 7-24: the five-mer
  - motif_flags
  # 25-26: splice sites
  - dist_sj_5_p2000
  - dist_sj_3_p2000
  # 27-30: neighbouring sites, off unless the tracks file has 'neighbours'
  - dist_nearest_p2000
  - dist_nearest_p200
  - clust_f1000
  - clust_f100
  # 31-34: other motifs nearby
  - motif_clustering
  # 35-38: the score tracks PC (phastCons) and FC (fitCons)
  - PC_1bp
  - PC_101bp
  - FC_1bp
  - FC_101bp
  # 39-40: folding
  - struct_hybridize
  - struct_loop
  # 41-52: overlap tracks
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
  - TargetScan
  - Verified_miRtargets
  # 53-57: the gene, a gene list, and G+C content
  - isoform_num
  - exon_num
  - HK_genes
  - GC_cont_genes
  - GC_cont_101bp
