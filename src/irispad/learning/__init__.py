"""Statistics and classifiers on plain arrays."""
