"""Trials on a robot that is not as modelled: in PyBullet, through the user's function, or by hand."""
