"""Gene models, the RNA molecules made from them, and the candidate sites on those."""
