"""What was played: the facts, and the state that they fold to. Only this is journalled."""
