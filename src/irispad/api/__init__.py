"""The operations behind both the Python names and the commands."""
