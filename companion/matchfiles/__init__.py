"""Match files and position IDs in and out; checking, auditing and analysing a match."""
