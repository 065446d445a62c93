"""Error rates, test protocols, the two papers' experiments, and their report."""
