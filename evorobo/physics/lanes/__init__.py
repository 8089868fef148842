"""The fast engine. `tick.advance` lists the stages of a step, and each stage has a file."""
