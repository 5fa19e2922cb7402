"""`companion library` in a process of its own, on a loopback port."""

import json
import subprocess
import sys


class LibraryProcess:
    """After `kill`, `start` brings it back on the same port."""

    def __init__(self, folder):
        self.folder, self.url = folder, "http://127.0.0.1:0"
        self.start()

    def start(self):
        options = "--json", "--data", self.folder, "--listen", self.url.removeprefix("http://")
        command = [sys.executable, "-m", "companion", "library", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        said = json.loads(self.process.stdout.readline())
        self.url, self.pin = said["url"], said["pin"]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


def upload(director, path):
    """As the page sends a video. Returns its key."""
    with path.open("rb") as file:
        begin = f"library/videos?name={path.name}&size={path.stat().st_size}"
        video = director.upload(begin, file.read(1000)).raise_for_status().json()
        while piece := video["next_piece"]:
            file.seek(piece[0])
            where = f"library/pieces?key={video['id']}&start={piece[0]}"
            video = director.upload(where, file.read(piece[1] - piece[0])).raise_for_status().json()
    return video["id"]
