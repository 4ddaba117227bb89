"""Translation from text to relation types (Christofidellis et al. 2020)."""
