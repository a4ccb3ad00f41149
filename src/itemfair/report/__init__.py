"""The HTML reports and the Markdown page of results."""
