"""A file for each method. `evorobo.registry` lists them."""
