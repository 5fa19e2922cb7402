"""One decoder: from what the camera sees to rival histories, and what to record."""
