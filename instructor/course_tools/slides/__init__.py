"""A lecture from each lesson: blocks.py chooses what is shown, and pacing.py deals it to slides."""
