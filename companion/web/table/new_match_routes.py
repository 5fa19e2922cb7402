"""Starting a match: players set up their own on a free table, and the director any, at any time."""

import hmac
import secrets
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel, Field

from companion.box.match_terms import match_start
from companion.box.service import Service
from companion.errors import DirectiveError, DiskFullError, SettingsError
from companion.referee.dialogue.new_match import IN_USE
from companion.referee.inputs import SetUpMatch
from companion.referee.match.terms import MatchStarted
from companion.settings import Settings, changed, sections_of
from companion.web.table.bridge import Bridge
from companion.web.table.models import OwnMatchOffer, UsualSettings

_PLAYERS_CHOOSE = {"length", "dice", "cube"}  # of the match's settings
_COOKIE = "own-match"
_Points = Annotated[int, Field(ge=0)]


class NewMatch(BaseModel, extra="forbid"):
    players: dict[str, Any] = {}
    match: dict[str, Any] = {}
    clock: dict[str, Any] = {}
    score: tuple[_Points, _Points] = (0, 0)
    after_crawford: bool = False

    def applied_to(self, usual: Settings) -> tuple[Settings, MatchStarted]:
        settings = changed(
            usual, {"players": self.players, "match": self.match, "clock": self.clock}
        )
        if any(self.score) and max(self.score) >= settings.terms.length:
            raise SettingsError("a starting score must be below the match's length")
        return settings, match_start(settings, self.score, self.after_crawford)


def _usual(settings: Settings) -> UsualSettings:
    """With what the preset fills in."""
    given = changed(settings, sections_of(settings.terms.model_dump())).model_dump()
    return {"players": given["players"], "match": given["match"], "clock": given["clock"]}


def for_players(bridge: Bridge) -> APIRouter:
    router, secret = APIRouter(), secrets.token_bytes()

    def proof(service: Service) -> str:
        return hmac.new(secret, b"%d" % service.match, "sha256").hexdigest()

    def is_own(service: Service, request: Request) -> bool:
        """A phone may mend the match that it has set up. A score is not for a phone to discard."""
        unplayed = service.table.free_at_box and not any(service.table.match.score)
        return unplayed and request.cookies.get(_COOKIE) == proof(service)

    @router.get("/own-match")
    async def offer(request: Request) -> OwnMatchOffer:
        terms, yours = await bridge.call(lambda s, _: (s.terms, is_own(s, request)))
        usual = _usual(terms.settings)
        match = {key: value for key, value in usual["match"].items() if key in _PLAYERS_CHOOSE}
        return {**usual, "match": match, "recent_names": terms.recent_names, "yours": yours}

    @router.post("/own-match")
    async def own_match(body: NewMatch, request: Request, response: Response) -> None:
        if others := sorted(body.match.keys() - _PLAYERS_CHOOSE):
            raise HTTPException(403, f"only the director can set match.{others[0]:.40}")

        def start(service: Service, now: float) -> str:
            draft = body.applied_to(service.terms.settings)[1]
            if not (service.table.free or is_own(service, request)):
                raise DirectiveError(IN_USE)
            if not service.tell(SetUpMatch(draft), now):
                raise DiskFullError("the disk is full, so the new match was not started")
            service.settle(now)
            return proof(service)

        response.set_cookie(_COOKIE, await bridge.call(start), httponly=True, samesite="strict")

    return router


def for_director(bridge: Bridge) -> APIRouter:
    router = APIRouter()

    @router.get("/settings")
    async def settings() -> UsualSettings:
        return _usual(await bridge.call(lambda service, _: service.terms.settings))

    @router.post("/match")
    async def new_match(body: NewMatch) -> None:
        def start(service: Service, now: float) -> None:
            settings, draft = body.applied_to(service.terms.settings)
            service.start_match(settings, now, draft)

        await bridge.call(start)

    return router
