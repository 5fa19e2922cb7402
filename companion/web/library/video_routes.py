"""Sending a video in pieces, saying what it holds, and following its transcription."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Response

from companion.errors import FileError
from companion.library.background import Background
from companion.library.store import Store
from companion.library.videos import Order, Video, Videos
from companion.offline.projector import Projector
from companion.storage.video_index import Part
from companion.web.library.models import VideoView
from companion.web.library.uploads import Content, FileName
from companion.web.study.film_routes import Seconds

Bytes = Annotated[int, Query(ge=0, lt=2**50)]


def _view(video: Video, due: Video | None) -> VideoView:
    state: Literal["asking", "waiting", "reading", "finished"] = "asking"
    if video.wanted:
        state = "reading" if due and due.id == video.id else "waiting"
    return {
        "id": video.id,
        "name": video.name,
        "size": video.size,
        "received": video.received,
        "next_piece": video.next_piece,
        "state": "finished" if video.finished else state,
        "look": video.look,
        "order": video.order,
        "so_far": video.so_far,
        "matches": video.matches,
        "problem": video.problem,
    }


def routes(data: Path, background: Background, projector: Projector) -> APIRouter:
    router = APIRouter()

    def opened() -> Iterator[Videos]:
        with Store.of(data) as store:
            yield Videos(store)

    def named(key: str, videos: Annotated[Videos, Depends(opened)]) -> Video:
        if (video := videos.find(key)) is None:
            raise HTTPException(404, "that video has been deleted")
        return video

    all_, one = Depends(opened), Depends(named)

    @router.get("/videos")
    def listing(videos: Annotated[Videos, all_]) -> list[VideoView]:
        background.wake()  # another server of this folder may have stopped
        due = videos.next_due()
        return [_view(video, due) for video in videos.all()]

    @router.post("/videos")
    def begin(
        name: FileName, size: Bytes, sample: Content, videos: Annotated[Videos, all_]
    ) -> VideoView:
        if not size:
            raise FileError(f"{name} is empty")
        return _view(videos.begin(name, size, sample), videos.next_due())

    @router.post("/pieces")
    def receive(
        start: Bytes, piece: Content, video: Annotated[Video, one], videos: Annotated[Videos, all_]
    ) -> VideoView:
        videos.receive(video, start, piece)
        background.wake()
        return _view(named(video.id, videos), videos.next_due())

    @router.get("/videos/{key}/picture.jpg")
    def picture(
        at: Seconds, video: Annotated[Video, one], videos: Annotated[Videos, all_]
    ) -> Response:
        if not video.whole:
            projector.close()  # what it has read ahead may have arrived since
        if video.look and not video.whole and at > video.look.seconds * video.arrived:
            raise FileError("that part of the video has not arrived yet")
        jpeg = projector.jpeg(Part(path=videos.path(video), start=0), at)
        return Response(jpeg, media_type="image/jpeg")

    @router.post("/videos/{key}/order")
    def order(body: Order, video: Annotated[Video, one], videos: Annotated[Videos, all_]) -> None:
        videos.order(video, body)
        background.wake()

    @router.post("/videos/{key}/cancel")
    def cancel(video: Annotated[Video, one], videos: Annotated[Videos, all_]) -> None:
        videos.update(video, wanted=False)

    @router.post("/videos/{key}/delete")
    def delete(video: Annotated[Video, one], videos: Annotated[Videos, all_]) -> None:
        projector.close()
        videos.delete(video)

    return router
