"""Tools for authors and instructors. They need the `teach` extra."""
