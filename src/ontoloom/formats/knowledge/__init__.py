"""Readers of knowledge graphs and vocabularies."""
