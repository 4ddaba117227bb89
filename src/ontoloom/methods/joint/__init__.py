"""Mentions, entities and relations from one encoder pass per window."""
