"""The SQLite journal, and match files in and out."""
