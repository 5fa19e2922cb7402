"""What the referee does about the camera and real dice."""
