"""What each decision of a match cost, by GNU Backgammon or as eXtreme Gammon stored it."""
