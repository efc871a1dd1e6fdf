"""What each tool does, from its input files to its output files."""
