"""Where the board is and what it looks like: geometry, the lattice and the profile."""
