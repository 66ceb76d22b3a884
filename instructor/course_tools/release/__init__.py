"""Make a class's homework from a master and a secret key."""
