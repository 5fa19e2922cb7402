"""`companion club` in a process of its own, on a loopback port, and a director at its API."""

from __future__ import annotations

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import httpx


def until(condition: Callable[[], Any], seconds: float = 60) -> Any:
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.01)
    return found


class Director:
    def __init__(self, url: str, pin: str) -> None:
        self.url, self.pin = url, pin
        self.client = self.visitor()
        self.post("login", pin=pin)

    def visitor(self) -> httpx.Client:
        return httpx.Client(base_url=f"{self.url}/api/", trust_env=False, verify=False, timeout=60)

    def get(self, path: str) -> Any:
        return self.client.get(path).raise_for_status().json()

    def post(self, path: str, **body: object) -> Any:
        response = self.client.post(path, json=body)
        assert response.is_success, response.text
        return response.json()

    def confirm(self, path: str, **body: object) -> list[str]:
        """Do it, whatever it changes; returns what that was."""
        if not (answer := self.post(path, **body))["done"]:
            assert self.post(path, **body, confirmed=answer["changes"])["done"]
        return list(answer["changes"])

    def upload(self, path: str, data: bytes) -> httpx.Response:
        headers = {"Content-Type": "application/octet-stream"}
        return self.client.post(path, content=data, headers=headers)

    def start_event(self, names: list[str], **plan: object) -> int:
        self.upload("members/import", "\n".join(["Name", *names]).encode()).raise_for_status()
        number = self.post("events", **{"name": "Club night", "seed": "1", **plan})["id"]
        players = [member["id"] for member in self.get("members") if member["name"] in names]
        self.post(f"events/{number}/entrants", players=players)
        self.post(f"events/{number}/draw")
        return int(number)


class ClubProcess:
    """After `kill`, `start` brings it back on the same port."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.address = folder, "127.0.0.1:0"
        self.start()
        self.director()

    def start(self) -> None:
        command = [sys.executable, "-m", "companion", "club", "--json", "--data", self.folder]
        self.process = subprocess.Popen(
            [*command, "--listen", self.address], stdout=subprocess.PIPE
        )
        self._ready = False

    def director(self) -> Director:
        if not self._ready:
            assert self.process.stdout is not None
            self.address = json.loads(self.process.stdout.readline())["url"].removeprefix("http://")
            self._ready = True
        return Director(f"http://{self.address}", (self.folder / "club-pin").read_text().strip())

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
