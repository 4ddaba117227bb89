"""Readers and writers, a module per file format."""
