"""A virtual table: drawn boards, hands and players, around the real service."""
