"""Scoring predicted tables against labelled ones."""
