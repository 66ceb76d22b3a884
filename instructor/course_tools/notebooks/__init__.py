"""From the lessons' sources to notebooks and the site. Needs the `teach` extra."""
