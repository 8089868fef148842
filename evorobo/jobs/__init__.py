"""A module for each kind of experiment, and for each command that looks at one."""
