"""Threads, processes and Dask. Results never depend on which, or on how many."""
