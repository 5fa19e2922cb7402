"""The director's browser tells the time to a machine that has no better source."""

from collections.abc import Callable
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field


class TimeBody(BaseModel, extra="forbid"):
    """In seconds since 1970. One before 2020 or after 2100 is a mistake."""

    time: Annotated[float, Field(gt=1_577_836_800, lt=4_102_444_800)]


def routes(tell: Callable[[float], None]) -> APIRouter:
    router = APIRouter()

    @router.post("/time")
    def tell_time(body: TimeBody) -> None:
        tell(body.time)

    return router
