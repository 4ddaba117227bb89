"""Models, their folders and the starters."""
