"""What the commands and the Python API run: experiments, each into a run folder."""
