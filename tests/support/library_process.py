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
