"""Which of a player's mistakes is due as a puzzle."""

import pytest

from companion.library import puzzles
from companion.library.catalogue import Catalogue
from companion.library.store import Store
from companion.matchfiles.check import check_bytes
from tests.support.packed_files import as_xg
from tests.support.true_match import true_match

DAY = 86_400


@pytest.fixture
def store(tmp_path):
    """Bob has two mistakes in each of two matches, and those of the second are worse."""
    with Catalogue.of(tmp_path) as catalogue, Store.of(tmp_path) as opened:
        for seed, loss in (1, 0.05), (2, 0.2):
            file = as_xg(true_match(seed, games=1, turns=4), losses=(0.01, loss))
            checked = check_bytes(file, "a.xg")
            catalogue.add(checked.match, analysis=checked.analysis)
        catalogue.catch_up()
        yield opened


def test_the_worst_comes_first_and_a_slight_loss_is_no_puzzle(store):
    puzzle, count = puzzles.due(store, "BOB ", 0)
    assert (puzzle.match, count, puzzles.due(store, "Zoe <b>", 0)) == (2, 4, (None, 0))


def test_a_miss_comes_back_soon_and_each_success_puts_it_off_longer(store):
    def is_due(at):
        return puzzles.due(store, "Bob", at) == (puzzle, 4)

    puzzle, _ = puzzles.due(store, "Bob", 0)
    for solved, wait in (False, 600), (True, 3 * DAY), (True, 9 * DAY), (False, 600):
        puzzles.note_attempt(store, "Bob", puzzle, solved, 0)
        assert (is_due(wait - 1), is_due(wait)) == (False, True)


def test_a_match_that_is_removed_takes_its_puzzles_with_it(store, tmp_path):
    with Catalogue.of(tmp_path) as catalogue:
        catalogue.remove(2)
    puzzle, count = puzzles.due(store, "Bob", 0)
    assert (puzzle.match, count) == (1, 2)
