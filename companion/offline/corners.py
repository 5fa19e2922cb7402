"""The corners of a picture, as people name them."""

from enum import StrEnum


class Corner(StrEnum):
    """Clockwise."""

    TOP_LEFT = "top-left"
    TOP_RIGHT = "top-right"
    BOTTOM_RIGHT = "bottom-right"
    BOTTOM_LEFT = "bottom-left"
