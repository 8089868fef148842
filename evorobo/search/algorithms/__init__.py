"""A file for each family of algorithms, with its settings. `evorobo.registry` lists them."""
