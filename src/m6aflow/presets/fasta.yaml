description: The recipe of the built-in model for sequences without an annotation
learner: boosted
features: [sequence, motif_flags, motif_clustering, local_gc]
