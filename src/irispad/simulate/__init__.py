"""Generated eyes, and attacks simulated from bona fide captures."""
