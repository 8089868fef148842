"""The HTML report: what each kind of run shows, read from its folder alone."""
