from unittest.mock import Mock

import httpx

from companion.errors import BUG, MalformedError
from companion.web.common.routes import new_app
from companion.web.common.server import Server


def test_an_unexpected_value_error_is_a_logged_bug_and_no_refusal(caplog):
    app = new_app({}, {})

    @app.get("/bug")
    def bug() -> int:
        return int("seven")

    @app.get("/refusal")
    def refusal() -> None:
        raise MalformedError("that is no roll")  # a ValueError too

    with Server(app, Mock(), "127.0.0.1:0") as server:
        refused, failed = (httpx.get(f"{server.url}/{path}") for path in ("refusal", "bug"))
    assert (refused.status_code, refused.json()) == (409, {"detail": "that is no roll"})
    assert (failed.status_code, failed.json()) == (500, {"detail": BUG})
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [ValueError]
