"""Clips: their frames, the pupil and glint in each, and what moves against what."""
