"""From one view of the board to the checkers on each place, and what has changed there."""
