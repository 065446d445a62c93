"""The 22 quality features of Galbally et al. 2012, by family."""
