"""Opening what people bring: images, PDFs with their text layers, and files of words."""
