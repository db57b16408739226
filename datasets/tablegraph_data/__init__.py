"""What a table is, and where tables come from: the generator, readers, records and checks."""
