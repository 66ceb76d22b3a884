"""`course analyze`: choose a model for a table, test it on unseen rows, and report."""
