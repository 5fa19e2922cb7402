"""What in a record needs a person, and the corrections that they can make."""
