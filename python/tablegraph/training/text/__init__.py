"""Training the small recogniser."""
