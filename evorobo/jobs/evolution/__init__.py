"""Co-evolution of bodies and brains."""
