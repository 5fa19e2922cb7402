"""The web application, and its thread."""

import socket
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol, Self

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from PIL import Image
from pydantic import BaseModel

from companion.simulation.virtual import VirtualBoard
from companion.text import one_line
from companion.web import directing, watching
from companion.web.access import Access, Guard
from companion.web.bridge import Bridge
from companion.web.views import Json, board
from hardware import DeviceError
from hardware.buttons import RemoteButtons
from hardware.system import network_address

_PAGES = Path(__file__).with_name("pages")


class _Pin(BaseModel):
    pin: str


def session_routes(access: Access, virtual: bool) -> APIRouter:
    router = APIRouter()

    @router.get("/session")
    async def session(request: Request) -> Json:
        return {"director": access.is_director(request), "virtual": virtual}

    @router.post("/login")
    async def log_in(body: _Pin, request: Request, response: Response) -> None:
        token = access.log_in(body.pin, request.client.host if request.client else "")
        response.set_cookie(access.cookie, token, httponly=True, samesite="strict")

    @router.post("/logout")
    async def log_out(request: Request) -> None:
        access.log_out(request)

    return router


def _virtual_routes(virtual: VirtualBoard) -> APIRouter:
    router = APIRouter()

    @router.get("/virtual")
    async def checkers() -> Json:
        return {"board": board(virtual.position)}

    @router.post("/virtual")
    def lay(body: directing.Board) -> None:
        virtual.lay(body.position)

    return router


def refused(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        cause = f"{first['loc'][-1]}: {first['msg'].removeprefix('Value error, ')}"
        return JSONResponse({"detail": one_line(cause)}, 422)
    if isinstance(error, TimeoutError):
        return JSONResponse({"detail": "the table is busy: try again"}, 503)
    return JSONResponse({"detail": one_line(str(error))}, 409)


def make_app(
    bridge: Bridge,
    access: Access,
    folder: Path,
    buttons: RemoteButtons,
    display: Callable[[], Image.Image],
    virtual: VirtualBoard | None = None,
) -> FastAPI:
    app = FastAPI(openapi_url=None)  # its pages would load scripts from the internet
    app.add_middleware(Guard)
    for kind in RequestValidationError, TimeoutError, ValueError:
        app.add_exception_handler(kind, refused)
    app.include_router(watching.routes(bridge, folder, display), prefix="/api")
    app.include_router(session_routes(access, virtual is not None), prefix="/api")
    guarded = [directing.routes(bridge, folder, buttons)]
    for router in [*guarded, _virtual_routes(virtual)] if virtual else guarded:
        app.include_router(router, prefix="/api", dependencies=[Depends(access.require_director)])

    @app.get("/tv")
    async def television() -> Response:
        return FileResponse(_PAGES / "tv.html")

    app.mount("/", StaticFiles(directory=_PAGES, html=True))
    return app


class Streams(Protocol):
    def close(self) -> None:
        """End every stream, which would otherwise keep the server from stopping."""


class Server:
    """Listens at `HOST:PORT`; port 0 takes any that is free."""

    def __init__(self, app: FastAPI, bridge: Streams, address: str) -> None:
        host, _, port = address.partition(":")
        try:
            self._socket = socket.create_server((host, int(port)))
        except OSError as error:
            raise DeviceError(f"the page cannot listen at {address}: {error.strerror}") from error
        # Connections inherit this. Without it each answer waits 40 ms for an acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._host, self.port = self._socket.getsockname()
        self._bridge, self._link, self._link_at = bridge, "", -1e9
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([self._socket],), daemon=True
        )
        self._thread.start()

    @property
    def url(self) -> str:
        return self.link or f"http://127.0.0.1:{self.port}"

    @property
    def link(self) -> str:
        """The address for a phone; empty while there is none. A network may come up later."""
        if time.monotonic() - self._link_at > 5:
            host = network_address() if self._host == "0.0.0.0" else self._host
            self._link = f"http://{host}:{self.port}" if host and host[:4] != "127." else ""
            self._link_at = time.monotonic()
        return self._link

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bridge.close()
        self._server.should_exit = True
        self._thread.join(3)
        self._socket.close()
