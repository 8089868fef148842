"""Any algorithm on any task, with any brain."""
