"""The table's state machine and the verdict. No input, output, clock or threads."""
