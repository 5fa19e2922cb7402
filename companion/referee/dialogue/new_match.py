"""Setting a match up with the buttons. Each choice carries the draft that it leads to."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from string import ascii_uppercase

from companion.errors import DirectiveError
from companion.referee.dialogue.events import Action, Asked, Choice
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


def _with(draft: MatchStarted, **terms: object) -> MatchStarted:
    return replace(draft, terms=draft.terms.but(terms))


def _setting(label: str, draft: MatchStarted, term: int, player: Player | None = None) -> Choice:
    """It leads to the menu of this draft, with the cursor at the term that was set."""
    return Choice(label, Action.SET_UP, player, term, draft=draft)


def menu(draft: MatchStarted, at: tuple[int, Player | None] | None = None) -> Asked:
    """A term with two values is switched, and one with more is asked about."""
    terms, ask = draft.terms, partial(Choice, action=Action.TERM, draft=draft)
    dice, other = ("Real dice", "buttons") if draft.real_dice else ("Button dice", "real")
    clock = "With a clock" if terms.clock else "No clock"
    cube = "With the cube" if terms.cube else "No cube"
    choices = [
        *(ask(f"Name {p.name}: {draft.names[p]}", player=p, number=_NAME) for p in Player),
        ask(lengths_from(terms.length)[terms.length], number=_LENGTH),
        _setting(clock, _with(draft, clock=not terms.clock), _CLOCK),
        _setting(dice, _with(draft, dice=other), _DICE),
        _setting(cube, _with(draft, cube=not terms.cube), _CUBE),
    ]
    for p in Player if terms.length > 1 else ():
        choices.append(ask(f"{p.name} starts on {draft.score[p]}", player=p, number=_SCORE))
    if terms.cube and draft.score.count(terms.length - 1) == 1:
        over = draft.after_crawford
        label = "Crawford is over" if over else "Crawford is next"
        choices.append(_setting(label, replace(draft, after_crawford=not over), _CRAWFORD))
    first = next((n for n, c in enumerate(choices) if (c.number, c.player) == at), 0)
    start = Choice("Start the match", Action.BEGIN, draft=draft)
    return Asked("Your match", (*choices, start), first=first)


def _which_length(draft: MatchStarted) -> Asked:
    choices = []
    for length, label in lengths_from(draft.terms.length).items():
        score = draft.score if max(draft.score) < length else (0, 0)
        choices.append(_setting(label, _with(replace(draft, score=score), length=length), _LENGTH))
    return Asked("Length", tuple(choices))


def _which_score(draft: MatchStarted, player: Player) -> Asked:
    choices = (
        _setting(str(n), replace(draft, score=for_player(draft.score, player, n)), _SCORE, player)
        for n in range(draft.terms.length)
    )
    return Asked(f"{player.name} starts on", tuple(choices))


def _naming(label: str, draft: MatchStarted, player: Player, name: str) -> Choice:
    named = replace(draft, names=for_player(draft.names, player, name))
    return _setting(label, named, _NAME, player)


def _which_name(draft: MatchStarted, player: Player, recent: tuple[str, ...]) -> Asked:
    names = dict.fromkeys((draft.names[player], *recent))
    own, *others = (_naming(name, draft, player, name) for name in names)
    spell = Choice("Spell a new name", Action.SPELL, player, draft=draft)
    return Asked(f"Player {player.name}", (own, spell, *others))


def _spell(draft: MatchStarted, player: Player, name: str, group: str) -> Asked:
    """A letter takes two answers, its group and itself, which is quicker than one list of 26."""
    spelled = partial(Choice, action=Action.SPELL, player=player, draft=draft)
    room, in_word = len(name) < _LONGEST_SPELLED, bool(name[-1:].strip())
    if group:
        choices = [spelled(one, text=name + one) for one in (group.lower() if in_word else group)]
        return Asked(f"Name: {name}_", (*choices, spelled("Back", text=name)))
    choices = [
        Choice(" ".join(letters), Action.LETTERS, player, number, text=name, draft=draft)
        for number, letters in enumerate(_LETTER_GROUPS * room)
    ]
    others = {
        _naming("Done", draft, player, name.strip()): name,
        spelled("Space", text=f"{name} "): room and in_word,
        spelled("Rub out", text=name[:-1]): name,
    }
    return Asked(f"Name: {name}_", (*choices, *(one for one, shown in others.items() if shown)))


def choose(ruling: Ruling, choice: Choice) -> None:
    draft, player = choice.draft or ruling.usual.draft, choice.player or Player.A
    if choice.action is Action.BEGIN:
        begin(ruling, draft)
    elif choice.action is Action.SET_UP:
        ruling.decide(menu(draft, (choice.number, choice.player)))
    elif choice.action is not Action.TERM:
        group = _LETTER_GROUPS[choice.number] if choice.action is Action.LETTERS else ""
        ruling.decide(_spell(draft, player, choice.text, group))
    elif choice.number == _NAME:
        ruling.decide(_which_name(draft, player, ruling.usual.recent_names))
    else:
        ruling.decide(
            _which_score(draft, player) if choice.number == _SCORE else _which_length(draft)
        )


def begin(ruling: Ruling, draft: MatchStarted) -> None:
    if not ruling.table.free_at_box:
        raise DirectiveError(IN_USE)
    if ruling.table.phase not in BETWEEN_MATCHES:
        ruling.decide(MatchEnded())  # the one that the box began, in which no die was rolled
    ruling.decide(MatchRequested(draft.terms.length, draft))
