"""Values, errors, limits, tables and files that every other package shares."""
