"""Iris images: reading, segmentation, features and quality."""
