"""All of one's matches: the list of them, and the videos that are on their way to it."""
