"""Interfaces of version 1.0 that the package itself no longer uses.

They are reached only through `old_paths`, by programs and autograder zips that name them.
"""
