"""Writes a program as LLVM's text. `Lanes` is a vector register on a processor, and one number in a GPU's thread."""
