"""The command line: arguments and printing, and nothing else."""
