"""Synthetic tables: content, layout, painting and degradation, each a function of one seed."""
