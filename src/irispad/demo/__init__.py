"""The demo: fit, check and report, on generated data alone."""
