"""A table's pages and JSON API."""
