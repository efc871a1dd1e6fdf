description: The recipe of the built-in model for a genome with its annotation
learner: boosted
features: [sequence, motif_flags, motif_clustering, local_gc, exons]
