description: The recipe of the built-in model for a genome with its annotation
learner: boosted
features: [flanks, wide_flanks, transcript_sequence, exon_structure, intron_structure]
