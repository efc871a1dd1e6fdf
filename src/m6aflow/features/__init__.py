"""Numbers that describe a site: one module for each family, and the catalogue of them all."""
