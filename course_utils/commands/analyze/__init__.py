"""`course analyze`: plain, for two classes and numbers, or tuned, for any table."""
