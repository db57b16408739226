"""What is done to a page before its tables are looked for: turning, deskewing and finding its ink."""
