"""The club's file, its members and events, seating, and the tables' reports."""
