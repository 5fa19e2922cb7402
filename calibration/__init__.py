"""Where the board is and what it looks like: geometry, finding, tracking and the profile."""
