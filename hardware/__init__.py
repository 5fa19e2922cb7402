"""Cameras, buttons, the dice roller, displays, lights and the buzzer. Knows no backgammon."""

FRAMES_A_SECOND = 10


class DeviceError(Exception):
    """A device is missing or has failed; the message says which, and what to check."""
