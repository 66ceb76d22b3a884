"""From a class's submissions to marks and reports. Needs the `teach` extra."""
