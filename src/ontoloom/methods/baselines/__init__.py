"""The baselines of Christofidellis et al. 2020."""
