"""The library as a program of its own."""

import signal
import threading
import time
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Response
from fastapi.responses import RedirectResponse
from pydantic import BaseModel

from companion.errors import DeviceError, StorageError
from companion.library.catalogue import Catalogue
from companion.library.store import folder_in
from companion.storage.analyses import Analyses
from companion.storage.files import locked, write_whole
from companion.web.common import phones
from companion.web.common.access import Access
from companion.web.common.listening import Announce
from companion.web.common.pin import stored_pin
from companion.web.common.routes import mount_pages, new_app, session_routes
from companion.web.common.server import Server
from companion.web.library import app as library
from companion.web.library.uploads import BODIES
from hardware import network


class Switch(BaseModel, extra="forbid"):
    on: bool


class Listeners:
    """The one that was asked for; and while phones are on, another at the network's address."""

    def __init__(self) -> None:
        self.own: Server
        self._for_phones: Server | None = None
        self._lock = threading.Lock()

    @property
    def link(self) -> str:
        return self._for_phones.url if self._for_phones else self.own.link

    def switch(self, app: FastAPI, on: bool) -> None:
        with self._lock:
            if on and not self.link:
                if not (addresses := network.network_addresses()):
                    raise DeviceError("this computer is on no network: join the phone's Wi-Fi")
                self._for_phones = Server(app, None, f"{addresses[0]}:{self.own.port}")
            elif not on and (server := self._for_phones):
                self._for_phones = None
                server.__exit__()


def switch_route(app: FastAPI, listeners: Listeners) -> APIRouter:
    router = APIRouter()

    @router.post("/phones")
    def switch_phones(body: Switch) -> None:
        listeners.switch(app, body.on)

    return router


def make_app(data: Path, access: Access, pin: str, listeners: Listeners) -> FastAPI:
    app, guarded = new_app({}, BODIES), APIRouter(dependencies=[Depends(access.require_director)])
    guarded.include_router(phones.routes(lambda: listeners.link, f"#pin={pin}", switchable=True))
    guarded.include_router(switch_route(app, listeners))

    @app.get("/")
    async def page() -> Response:
        return RedirectResponse("library.html")

    for router in session_routes(access, virtual=False), guarded:
        app.include_router(router, prefix="/api")
    app.include_router(library.routes(data, Analyses(data), access.require_director))
    mount_pages(app)
    return app


def serve(data: Path, address: str, for_phones: bool, browse: bool, announce: Announce) -> None:
    """Until interrupted. If the folder's library is open already, it only shows that."""
    folder = folder_in(data)
    pin, _ = stored_pin(folder / "pin")

    def show(url: str, words: str) -> None:
        announce({"event": "page", "url": url, "pin": pin}, words.format(f"{url}/#pin={pin}"))
        if browse:  # a browser for the terminal would not return
            threading.Thread(target=webbrowser.open, args=[f"{url}/#pin={pin}"]).start()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        try:
            stack.enter_context(locked(folder / "page-lock", "it is open"))
        except StorageError:
            show((folder / "address").read_text(), "The library is open already, at {}")
            return
        with Catalogue.of(data):  # so that a damaged folder is reported here
            listeners = Listeners()
        access = Access(pin, cookie="librarian", file=folder / "logins")
        app = make_app(data, access, pin, listeners)
        listeners.own = stack.enter_context(Server(app, None, address))
        stack.callback(listeners.switch, app, False)
        listeners.switch(app, for_phones)
        write_whole(folder / "address", listeners.own.url)
        show(listeners.own.url, "The library is at {} (Ctrl-C closes it)")
        while True:
            time.sleep(60)
