"""What the HTML report shows of each kind of result, read from its folder alone."""
