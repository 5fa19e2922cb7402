"""Dates, times and places as people write them."""

from __future__ import annotations

import datetime


def date_words(date: datetime.date) -> str:
    return f"{date.day} {date:%B %Y}"


def time_words(time: datetime.datetime, today: datetime.date) -> str:
    return f"{time:%H:%M}" + f" on {time:%A}" * (time.date() != today)


def place_words(first: int, last: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(first % 10 * (first % 100 // 10 != 1), "th")
    return f"{first}{ending}" if first == last else f"{first}\u2013{last}"
