"""The reference engine, and the renderer."""
