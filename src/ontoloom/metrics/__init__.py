"""Scores for predicted documents against labelled ones."""
