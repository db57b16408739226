"""Tables as CSV, JSON, HTML, Markdown and XLSX, and the report that shows them beside their scans."""
