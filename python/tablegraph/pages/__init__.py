"""From a page, however it lies, to the upright image of each table on it."""
