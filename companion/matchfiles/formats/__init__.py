"""Match files and position IDs: reading them as they are written, and writing them."""
