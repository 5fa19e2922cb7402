"""The dice and the cube: where they are, what they show, and how they lie."""
