"""Creatures whose bodies evolve: their genomes, their lives, and the record of them all."""
