"""Draws, formats, standings and ratings. No input, output, clock or threads."""
