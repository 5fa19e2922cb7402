"""Cameras, buttons, the dice roller, displays, lights and the buzzer. Knows no backgammon."""


class DeviceError(Exception):
    """A device is missing or has failed; the message says which, and what to check."""
