"""Match files and position IDs in and out; checking, auditing, reviewing and analysing a match."""
