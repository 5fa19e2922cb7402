"""Dice that can be audited: every face follows from a secret seed whose hash is public."""

from __future__ import annotations

import hashlib
import hmac
import secrets
from itertools import count


def new_seed() -> str:
    """256 bits of the operating system's randomness, in hexadecimal."""
    return secrets.token_hex(32)


def commitment(seed: str) -> str:
    """SHA-256 of the seed's text, so that `printf %s SEED | sha256sum` checks it."""
    return hashlib.sha256(seed.encode()).hexdigest()


def face(seed: str, index: int) -> int:
    """The face of die number `index`, counting from 0. All six are exactly equally likely."""
    digests = (hmac.digest(seed.encode(), f"{index}:{n}".encode(), "sha256") for n in count())
    # 252 is the largest multiple of six that a byte can stay under.
    return next(byte for digest in digests for byte in digest if byte < 252) % 6 + 1
