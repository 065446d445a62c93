"""Sizes past which input is refused before any work is spent on it."""

MAX_PIXELS = 50_000_000
MAX_TABLE_BYTES = 2 * 1024**3
MAX_MODEL_BYTES = 256 * 1024**2
MAX_GAZE_SAMPLES = 40_000_000
"""Eleven hours at 1000 Hz."""
MAX_FRAME_PIXELS = 4096 * 4096
MAX_FRAMES = 10_000_000
"""Nine hours at 300 frames a second."""
MAX_RECORD_BYTES = 256 * 1024**2
MAX_IMAGES_IN_RECORD = 64
MAX_UPLOAD_BYTES = 64 * 1024**2
