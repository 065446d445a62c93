"""The detection methods and the model file."""
