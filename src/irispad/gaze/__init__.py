"""Eye-tracker recordings: formats, geometry, I-VT units and features."""
