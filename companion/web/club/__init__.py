"""The club's pages and API."""
