"""`companion demo --web` in a process of its own, on a free loopback port."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from companion.rules import Position, Roll
from companion.web.common.match_views import board


class VirtualTable:
    """`director` is logged in. A is given the light checkers."""

    def __init__(self, url: str, pin: str) -> None:
        self.url, self.pin = url, pin
        self.director = self.visitor()
        self.post("login", pin=pin)

    def visitor(self) -> httpx.Client:
        return httpx.Client(base_url=f"{self.url}/api/", trust_env=False, timeout=60)

    def post(self, path: str, **body: object) -> None:
        self.director.post(path, json=body).raise_for_status()

    @property
    def state(self) -> Any:
        return self.director.get("state").json()

    def until(self, condition: Callable[[Any], object]) -> Any:
        deadline = time.monotonic() + 60
        while not ((state := self.state) and condition(state)):
            assert time.monotonic() < deadline, state and (state["message"], state)
            time.sleep(0.02)
        return state

    def press(self, *buttons: str) -> None:
        time.sleep(0.55)  # a quicker repeat would be a reflex
        self.post("press", buttons=buttons)

    def open_game(self) -> None:
        self.until(lambda state: state["phase"] == "opening")
        while self.state["phase"] == "opening":
            self.press("play_a", "play_b")
            self.until(lambda state: state["dice"] or state["message"]["title"] == "Tie")
            time.sleep(0.3)

    def turn(self) -> tuple[Position, Roll, str]:
        """The position from the mover's side, the roll, and the mover's PLAY button."""
        state = self.until(lambda state: state["phase"] in ("rolled", "flagged"))
        position, player = Position(*map(tuple, state["board"])), state["player"]
        return (
            position.swapped() if player else position,
            Roll(*state["dice"]),
            f"play_{'ab'[player]}",
        )

    def lay(self, result: Position) -> None:
        self.post("virtual", board=board(result, self.state["player"]))


@contextmanager
def virtual_table(**environment: str) -> Iterator[VirtualTable]:
    command = [sys.executable, "-m", "companion", "demo", "--web", "--json"]
    with subprocess.Popen(
        [*command, "--listen", "127.0.0.1:0"], stdout=subprocess.PIPE, env=os.environ | environment
    ) as service:
        try:
            assert service.stdout is not None
            said = json.loads(service.stdout.readline())
            table = VirtualTable(said["url"], said["pin"])
            table.until(lambda state: True)
            yield table
        finally:
            service.terminate()
            service.communicate(timeout=20)
