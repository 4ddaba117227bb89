"""Spreads a job over a Ray cluster. Workers read files and label documents; all else stays in the calling process.

That process sees the documents in input order both before and after they are labelled, so sampling, checks and the
store work as they do without a cluster. All modules but `local` are always loaded, so they import Ray late.
"""
