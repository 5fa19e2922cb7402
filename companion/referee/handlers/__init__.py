"""What the referee does about each input: buttons, camera, real dice, menu and director."""
