"""The table's pages and their JSON API."""
