"""The routes, and the answers to errors, that a table and the club share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi import Path as InPath
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from companion.errors import BUG, CompanionError, DiskFullError
from companion.text import one_line
from companion.web.common.access import Access, Body, Guard
from companion.web.common.models import Session

PAGES = Path(__file__).parents[1] / "static"
Number = Annotated[int, InPath(ge=1, lt=2**62)]


def mount_pages(app: FastAPI, site: str | None = None) -> None:
    """Every site has a match's page and the library's. It comes last, since it takes any path."""

    def page(request: Request) -> Response:
        return FileResponse(PAGES / Path(request.url.path).stem / "index.html")

    for name in "match", "library":
        app.add_route(f"/{name}.html", page)
    for name in "common", "match", "library":
        app.mount(f"/{name}", StaticFiles(directory=PAGES / name))
    if site:
        app.mount("/", StaticFiles(directory=PAGES / site, html=True))


def attachment(name: str, content: str | bytes, kind: str = "text/plain") -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, headers=headers, media_type=kind)


class _Pin(BaseModel):
    pin: str


def session_routes(access: Access, virtual: bool) -> APIRouter:
    router = APIRouter()

    @router.get("/session")
    async def session(request: Request) -> Session:
        return {"director": access.is_director(request), "virtual": virtual}

    @router.post("/login")
    async def log_in(body: _Pin, request: Request, response: Response) -> None:
        address = request.client.host if request.client else ""
        token = access.log_in(body.pin, address, access.token(request))
        response.set_cookie(access.cookie, token, access.lasts, httponly=True, samesite="strict")

    @router.post("/logout")
    async def log_out(request: Request) -> None:
        access.log_out(request)

    return router


def _in_words(place: Sequence[str | int], fault: str) -> str:
    field = next(part for part in reversed(place) if isinstance(part, str))
    own_words = fault.removeprefix("Value error, ")
    if own_words != fault:
        return own_words
    subject, should, rest = fault.partition(" should ")
    return (
        f"the {field}{should}{rest}" if should else f"the {field} is not usable: {subject.lower()}"
    )


def new_app(statuses: Mapping[type[Exception], int], bodies: Mapping[str, Body]) -> FastAPI:
    """`statuses` gives the errors that are no plain refusal (409). A bug is logged, as a 500."""
    statuses = {**statuses, DiskFullError: 507, CompanionError: 409}

    def refuse(request: Request, error: Exception) -> Response:
        status = next((status for kind, status in statuses.items() if isinstance(error, kind)), 500)
        cause = BUG if status == 500 else getattr(error, "strerror", None) or str(error)
        if isinstance(error, RequestValidationError):
            first, status = error.errors()[0], 422
            cause = _in_words(first["loc"], first["msg"])
        elif isinstance(error, TimeoutError):
            cause, status = "the table is busy: try again", 503
        return JSONResponse({"detail": one_line(cause)}, status)

    app = FastAPI(openapi_url=None)  # its pages would load scripts from the internet
    app.add_middleware(Guard, bodies=bodies)
    for kind in *statuses, RequestValidationError, TimeoutError, Exception:
        app.add_exception_handler(kind, refuse)
    return app
