"""The extraction methods, a folder each."""
