"""The routes that a table's box uses."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from companion.club.messages import Answer, Delivery, Report
from companion.club.server.box_registry import BoxRegistry


def _key(request: Request) -> str:
    scheme, _, key = request.headers.get("authorization", "").partition(" ")
    if scheme != "Bearer" or len(key) < 32:
        raise HTTPException(401, "this needs a box's key")
    return key


def routes(registry: BoxRegistry) -> APIRouter:
    router = APIRouter(prefix="/table")

    @router.post("/report")
    async def report(body: Report, request: Request) -> Answer:
        said = _key(request), body, request.client.host if request.client else ""
        return registry.answer_at_once(*said) or await run_in_threadpool(registry.answer, *said)

    @router.post("/record")
    async def record(request: Request) -> None:
        if (table := registry.table(_key(request))) is None:
            raise HTTPException(401, "the director has not approved this box")
        try:
            delivery = Delivery.model_validate_json(await request.body())
        except ValidationError as error:
            raise HTTPException(422, f"that is no record: {error.errors()[0]['msg']}") from error
        await run_in_threadpool(registry.deliver, table, delivery)

    return router
