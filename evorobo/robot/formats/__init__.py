"""Reads robots from URDF, xacro and MJCF files with their meshes, and writes them."""
