"""The address by which a phone opens a page, as a QR code."""

from collections.abc import Callable
from io import BytesIO

import segno
from fastapi import APIRouter, HTTPException, Response
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12


class Phones(TypedDict):
    """`link` is empty while no phone can reach the page. It may be `switchable` from the page."""

    link: str
    switchable: bool


def qr_code(text: str) -> Response:
    segno.make_qr(text).save(picture := BytesIO(), "svg", light="white", omitsize=True)
    return Response(picture.getvalue(), media_type="image/svg+xml")


def routes(site: Callable[[], str], fragment: str = "", switchable: bool = False) -> APIRouter:
    """For the library's page."""
    router = APIRouter(prefix="/phones")

    @router.get("")
    def phones() -> Phones:
        return {"link": (link := site()) and f"{link}/library.html", "switchable": switchable}

    @router.get("/code.svg")
    def code() -> Response:
        if not (link := phones()["link"]):
            raise HTTPException(404, "no phone can reach this page")
        return qr_code(link + fragment)

    return router
