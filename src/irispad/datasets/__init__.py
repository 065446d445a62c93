"""Labelled collections of presentations."""
