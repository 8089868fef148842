"""The field's classic benchmarks. `evorobo.registry` lists them."""
