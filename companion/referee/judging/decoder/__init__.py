"""Following a game with no presses: the few likeliest histories that explain the pictures."""
