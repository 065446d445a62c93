"""The experiments of Galbally et al. 2012 and of Rigas and Komogortsev 2015."""
