"""Labels, learners, models and their evaluation."""
