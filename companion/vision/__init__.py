"""From a picture to a reading: checkers on each point, with confidence, and hands."""
