"""Read tables from scans and PDFs."""
