"""What `course lab` and `course analyze` do."""
