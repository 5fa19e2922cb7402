"""The library's page, as a program of its own and at a table or a club."""
