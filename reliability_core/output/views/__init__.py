"""Results as sentences, tables and charts, for the pages and the reports alike."""
