"""The club: members, draws, standings and ratings, and the link between it and its tables."""
