"""Tables in each output format, the numbers in them, and the report that shows them beside their scans."""
