"""What a PDF shows: its rendered pages, and its text layer checked against them."""
