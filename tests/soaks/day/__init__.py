"""A day of play in which the camera, the display and the network keep failing."""
