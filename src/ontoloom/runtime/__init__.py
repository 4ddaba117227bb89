"""Tokens, windows, batches and the compiled runtime."""
