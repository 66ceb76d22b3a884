"""Build the lessons' notebooks from their sources, and publish them at an address."""
