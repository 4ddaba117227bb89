"""Labels for raw text, from a knowledge graph that is incomplete."""
