"""The library's routes, under /api/library. All of them need the PIN."""

import operator
from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Depends

from companion.library.background import Background
from companion.library.store import Store
from companion.library.videos import Videos
from companion.offline.projector import Projector
from companion.storage.analyses import Analyses
from companion.storage.archive import JOURNAL
from companion.storage.journal import Journal
from companion.storage.video_index import VideoIndex
from companion.web.library import list_routes, photograph_routes, player_routes, video_routes
from companion.web.study import film_routes, match_routes, review_routes
from companion.web.study.stored_matches import StoredMatches, picture_routes


def routes(
    data: Path,
    analyses: Analyses,
    director: Callable[..., object],
    when_ready: Callable[[Callable[[], None]], object] = operator.call,
) -> APIRouter:
    """Any video that was being read is gone on with, `when_ready`."""
    router = APIRouter(prefix="/api/library", dependencies=[Depends(director)])
    matches, background, projector = StoredMatches(data, "library/"), Background(data), Projector()

    def film(number: int) -> VideoIndex | None:
        with Journal(data / JOURNAL, create=False) as journal, Store.of(data) as store:
            return Videos(store).film(number, journal.began(number))

    for part in (
        list_routes.routes(matches, analyses),
        player_routes.routes(matches, analyses),
        video_routes.routes(data, background, projector),
        photograph_routes.routes(),
        match_routes.routes(matches, analyses),
        review_routes.routes(matches),
        picture_routes(data),
        film_routes.routes(matches.record, film, projector),
    ):
        router.include_router(part)
    if Videos.wait_in(data):
        when_ready(background.wake)
    return router
