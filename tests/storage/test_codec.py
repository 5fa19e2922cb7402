from typing import get_args

from companion.referee.facts import Fact
from companion.storage import codec


def test_no_other_event_takes_the_stored_name_of_a_fact():
    assert [kind for kind in get_args(Fact) if codec._KINDS[kind.__name__] is not kind] == []
