"""Starting a match: players set up their own on a free table, and the director any, at any time."""

import hmac
import secrets

from fastapi import APIRouter, HTTPException, Request, Response

from companion.errors import DirectiveError
from companion.referee.dialogue.new_match import IN_USE
from companion.settings import Settings, changed, sections_of
from companion.web.table import errands
from companion.web.table.audience import Audience
from companion.web.table.errands import NewMatch
from companion.web.table.link import TableLink
from companion.web.table.models import OwnMatchOffer, UsualSettings

_PLAYERS_CHOOSE = {"length", "dice", "cube"}  # of the match's settings
_COOKIE = "own-match"


def _usual(settings: Settings) -> UsualSettings:
    """With what the preset fills in."""
    given = changed(settings, sections_of(settings.terms.model_dump())).model_dump()
    return {"players": given["players"], "match": given["match"], "clock": given["clock"]}


def for_players(table: TableLink, audience: Audience) -> APIRouter:
    router, secret = APIRouter(), secrets.token_bytes()

    def proof(match: int) -> str:
        return hmac.new(secret, b"%d" % match, "sha256").hexdigest()

    def mending(request: Request) -> int | None:
        """The match that this phone has set up, if it is still the table's and unplayed."""
        latest = table.latest
        own = latest and latest.mendable and request.cookies.get(_COOKIE) == proof(latest.match)
        return latest.match if latest and own else None

    @router.get("/own-match")
    async def offer(request: Request) -> OwnMatchOffer:
        await table.started()
        shown = audience.edition(request)
        if not (shown and shown.settings):
            raise DirectiveError(IN_USE)
        usual, yours = _usual(shown.settings), mending(request) is not None
        match = {key: value for key, value in usual["match"].items() if key in _PLAYERS_CHOOSE}
        return {**usual, "match": match, "recent_names": shown.recent_names, "yours": yours}

    @router.post("/own-match")
    async def own_match(body: NewMatch, request: Request, response: Response) -> None:
        if others := sorted(body.match.keys() - _PLAYERS_CHOOSE):
            raise HTTPException(403, f"only the director can set match.{others[0]:.40}")
        await table.started()
        shown, own = audience.edition(request), mending(request)
        if not (own or (shown and shown.free)):  # or asking would tell when a match has ended
            raise DirectiveError(IN_USE)
        match = await table.call(errands.start_own_match, body, own)
        response.set_cookie(_COOKIE, proof(match), httponly=True, samesite="strict")

    return router


def for_director(table: TableLink) -> APIRouter:
    router = APIRouter()

    @router.get("/settings")
    async def settings() -> UsualSettings:
        await table.started()
        assert table.latest and table.latest.settings
        return _usual(table.latest.settings)

    @router.post("/match")
    async def new_match(body: NewMatch) -> None:
        await table.call(errands.start_match, body)

    return router
