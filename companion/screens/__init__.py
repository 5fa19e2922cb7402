"""From the table's state to the picture on the small display."""
