"""What the referee does with what the decoder believes: verdicts, the record, and games."""
