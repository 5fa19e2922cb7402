from typing import get_args

from companion.referee.match.facts import Fact
from companion.storage import codec
from companion.storage.old_events import OLD_KINDS


def test_no_other_event_takes_the_stored_name_of_a_fact():
    assert [kind for kind in get_args(Fact) if codec._KINDS[kind.__name__] is not kind] == []


def test_no_event_takes_the_name_of_a_kind_that_old_journals_hold():
    assert not OLD_KINDS.keys() & codec._KINDS.keys()
