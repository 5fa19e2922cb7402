"""Backgammon Companion: a referee for a real board."""
