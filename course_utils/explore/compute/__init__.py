"""Compute what the explorers show, as plain data that `scenes.py` describes.

Nothing here imports a widget or matplotlib, so that it can also run in the site's pages.
"""
