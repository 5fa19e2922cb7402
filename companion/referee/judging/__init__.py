"""From what was seen to a verdict on a turn, and the rival ways that play may have gone."""
