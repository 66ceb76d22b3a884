"""Make a slide deck from each lesson.

blocks.py chooses what is shown, pagination.py divides it into slides, and decks.py writes them.
"""
