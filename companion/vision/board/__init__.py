"""Finding the board in a picture, and keeping it as it is bumped and covered."""
