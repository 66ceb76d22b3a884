"""From a master and a key to a class's homework."""
