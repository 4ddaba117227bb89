"""The user's knowledge graph: its name index, sentence trees, and linking."""
