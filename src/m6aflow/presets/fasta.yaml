description: The recipe of the built-in model for sequences without an annotation
learner: boosted
features: [flanks, wide_flanks, transcript_sequence, likely_junctions]
