"""Setting a match up with the buttons. Each answer changes a draft of its start."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from string import ascii_uppercase

from companion.errors import DirectiveError
from companion.referee.dialogue.events import Action, Asked, Choice, Drafted
from companion.referee.match.facts import MatchEnded, MatchRequested
from companion.referee.match.state import BETWEEN_MATCHES
from companion.referee.match.terms import MatchStarted
from companion.referee.ruling import Ruling
from companion.rules.match import Player, for_player

IN_USE = "the table is in use: finish its match, or ask the director"
_LENGTHS = (*range(1, 26, 2), 0, *range(2, 26, 2))
_LETTER_GROUPS = [ascii_uppercase[start : start + 5] for start in range(0, 20, 5)] + ["UVWXYZ"]
_LONGEST_SPELLED = 14  # what a title can show
# What the players can set, as the `number` of its choice.
_NAME, _LENGTH, _CLOCK, _DICE, _CUBE, _SCORE, _CRAWFORD = range(7)


def lengths_from(usual: int) -> dict[int, str]:
    """Each length with its label, the usual one first."""
    at = _LENGTHS.index(usual) if usual in _LENGTHS else 0
    labels = {0: "Money play", 1: "1 point"}
    return {n: labels.get(n, f"{n} points") for n in (usual, *_LENGTHS[at:], *_LENGTHS[:at])}


def open_menu(ruling: Ruling) -> None:
    _show(ruling, ruling.usual.draft)


def _show(ruling: Ruling, draft: MatchStarted, at: tuple[int, Player | None] | None = None) -> None:
    """The terms, with the cursor `at` the one that was just set."""
    terms = draft.terms
    labels: dict[tuple[int, Player | None], str] = {
        **{(_NAME, player): f"Name {player.name}: {draft.names[player]}" for player in Player},
        (_LENGTH, None): lengths_from(terms.length)[terms.length],
        (_CLOCK, None): "With a clock" if terms.clock else "No clock",
        (_DICE, None): "Real dice" if draft.real_dice else "Button dice",
        (_CUBE, None): "With the cube" if terms.cube else "No cube",
    }
    if terms.length > 1:
        labels |= {(_SCORE, p): f"{p.name} starts on {draft.score[p]}" for p in Player}
    if terms.cube and draft.score.count(terms.length - 1) == 1:
        labels[_CRAWFORD, None] = "Crawford is over" if draft.after_crawford else "Crawford is next"
    choices = [Choice(label, Action.TERM, player, term) for (term, player), label in labels.items()]
    first = list(labels).index(at) if at else 0
    menu = Asked("Your match", (*choices, Choice("Start the match", Action.BEGIN)), first=first)
    ruling.decide(Drafted(draft), menu)


def _ask(ruling: Ruling, title: str, choices: Iterable[Choice]) -> None:
    ruling.decide(Asked(title, tuple(choices)))


def _with(draft: MatchStarted, **terms: object) -> MatchStarted:
    return replace(draft, terms=draft.terms.but(terms))


def _change(ruling: Ruling, draft: MatchStarted, term: int, player: Player | None) -> None:
    """A term with two values is switched, and one with more is asked about."""
    switched = {
        _CLOCK: _with(draft, clock=not draft.terms.clock),
        _DICE: _with(draft, dice="buttons" if draft.real_dice else "real"),
        _CUBE: _with(draft, cube=not draft.terms.cube),
        _CRAWFORD: replace(draft, after_crawford=not draft.after_crawford),
    }
    if term in switched:
        _show(ruling, switched[term], (term, None))
    elif player is None:
        lengths = lengths_from(draft.terms.length).items()
        _ask(ruling, "Length", (Choice(label, Action.LENGTH, number=n) for n, label in lengths))
    elif term == _SCORE:
        scores = (Choice(str(n), Action.SCORE, player, n) for n in range(draft.terms.length))
        _ask(ruling, f"{player.name} starts on", scores)
    else:
        own, *others = dict.fromkeys((draft.names[player], *ruling.usual.recent_names))
        names = [Choice(name, Action.NAME, player, text=name) for name in (own, *others)]
        spell = Choice("Spell a new name", Action.SPELL, player)
        _ask(ruling, f"Player {player.name}", (names[0], spell, *names[1:]))


def _spell(ruling: Ruling, player: Player, name: str) -> None:
    """A letter takes two answers, its group and itself, which is quicker than one list of 26."""
    room = len(name) < _LONGEST_SPELLED
    groups = (
        Choice(" ".join(group), Action.LETTERS, player, number, text=name)
        for number, group in enumerate(_LETTER_GROUPS * room)
    )
    others = {
        Choice("Done", Action.NAME, player, text=name.strip()): name,
        Choice("Space", Action.SPELL, player, text=f"{name} "): room and name[-1:].strip(),
        Choice("Rub out", Action.SPELL, player, text=name[:-1]): name,
    }
    _ask(
        ruling, f"Name: {name}_", (*groups, *(choice for choice, shown in others.items() if shown))
    )


def choose(ruling: Ruling, choice: Choice) -> None:
    draft, player, text = ruling.table.dialogue.draft, choice.player or Player.A, choice.text
    assert draft is not None
    match choice.action:
        case Action.TERM:
            _change(ruling, draft, choice.number, choice.player)
        case Action.NAME:
            names = for_player(draft.names, player, text)
            _show(ruling, replace(draft, names=names), (_NAME, player))
        case Action.SPELL:
            _spell(ruling, player, text)
        case Action.LETTERS:
            group = _LETTER_GROUPS[choice.number]
            letters = group.lower() if text[-1:].strip() else group
            choices = [Choice(one, Action.SPELL, player, text=text + one) for one in letters]
            _ask(
                ruling,
                f"Name: {text}_",
                (*choices, Choice("Back", Action.SPELL, player, text=text)),
            )
        case Action.LENGTH:
            score = draft.score if max(draft.score) < choice.number else (0, 0)
            _show(ruling, _with(replace(draft, score=score), length=choice.number), (_LENGTH, None))
        case Action.SCORE:
            score = for_player(draft.score, player, choice.number)
            _show(ruling, replace(draft, score=score), (_SCORE, player))
        case _:
            begin(ruling, draft)


def begin(ruling: Ruling, draft: MatchStarted) -> None:
    if not ruling.table.free_at_box:
        raise DirectiveError(IN_USE)
    if ruling.table.phase not in BETWEEN_MATCHES:
        ruling.decide(MatchEnded())  # the one that the box began, in which no die was rolled
    ruling.decide(MatchRequested(draft.terms.length, draft))
