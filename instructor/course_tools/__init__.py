"""The instructor's tools: build the notebooks and the site, release homework, and grade it."""
