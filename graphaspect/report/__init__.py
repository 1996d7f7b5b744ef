"""The report: one HTML page that holds its data, its scripts and its chart library."""
