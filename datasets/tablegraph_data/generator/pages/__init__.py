"""Whole pages composed round generated tables."""
