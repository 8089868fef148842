"""Robots and their gaits as files for other simulators and for real robots. It knows no kind of job."""
