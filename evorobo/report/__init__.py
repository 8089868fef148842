"""Figures, animations, statistics and progress. Modules are imported one by one, as Matplotlib is slow to load."""
