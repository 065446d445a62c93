"""Results as tables, figures and sentences, and as one HTML page."""
