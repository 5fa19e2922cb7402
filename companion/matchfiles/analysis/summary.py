"""A match's analysis: each player's PR and luck, the mistakes, and how the chances went."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum

from companion.matchfiles.analysis.decisions import Candidate, Choice, Decision, Rolled
from companion.rules.match import Game, Match, Player, Turn
from companion.rules.position import HOME, highest_point
from companion.rules.race import in_contact

REFINED = 2  # plies; the figures of a shallower analysis are provisional


class Mark(StrEnum):
    BLUNDER = "blunder"
    ERROR = "error"
    DOUBTFUL = "doubtful"


class Area(StrEnum):
    """The part of the game that a decision belongs to."""

    OPENING = "opening"
    CONTACT = "contact"
    RACE = "race"
    BEAR_OFF = "bear-off"
    DOUBLING = "doubling"
    TAKING = "taking"


# GNU Backgammon 1.07's thresholds for very bad, bad and doubtful.
_LOSSES = {Mark.BLUNDER: 0.12, Mark.ERROR: 0.06, Mark.DOUBTFUL: 0.03}
_SMALLEST_LOSS = 0.0005  # anything less is shown as 0.000
_WORST = 3
_OPENING = 6  # turns, of both players together
# The usual names for a PR of up to so much.
_GRADES = {
    2.5: "world champion",
    5: "world class",
    7.5: "expert",
    12.5: "advanced",
    17.5: "intermediate",
    22.5: "casual player",
}


@dataclass(frozen=True)
class Judgement:
    """`loss` is in normalised equity. `turn` counts both players' turns in the game from 1, and
    `step` its entries from 0. A cube decision has the number of the turn that it came before.
    """

    game: int
    turn: int
    dice: str
    played: str
    best: str
    loss: float
    step: int
    player: Player
    kind: Choice
    mark: Mark | None
    best_steps: tuple[tuple[int, int], ...]
    area: Area | None = None
    candidates: tuple[Candidate, ...] = ()


@dataclass(frozen=True)
class Performance:
    """A PR is 500 times the equity lost for each decision, and the error rate twice the PR.

    `luck` is in normalised equity, and `luck_worth` in match-winning chances or points of money.
    """

    name: str
    error_rate: float
    decisions: int
    worst: list[Judgement]
    pr: float
    checker_pr: float
    checker_decisions: int
    cube_pr: float
    cube_decisions: int
    luck: float
    luck_worth: float
    grade: str = ""


@dataclass(frozen=True)
class StepValue:
    game: int
    step: int
    value: float


@dataclass(frozen=True)
class Analysis:
    """`left_out` counts the turns that are not judged. `plies` are as the `engine` counts them.

    The decisions that lost nothing are `correct`. `chances` are A's of winning the match after a
    step; for money, A's expected lead in points. `luck` is the equity that each roll gained.

    One that came with a match file is kept in the journal, so these names are a stored format.
    """

    plies: int
    players: list[Performance]
    mistakes: list[Judgement]
    chances: list[StepValue]
    left_out: int
    engine: str = "GNU Backgammon"
    correct: list[Judgement] = field(default_factory=list)
    luck: list[StepValue] = field(default_factory=list)

    @property
    def came_with_file(self) -> bool:
        return self.engine != Analysis.engine

    @property
    def provisional(self) -> bool:
        return self.plies < REFINED and not self.came_with_file

    def swapped(self, money: bool) -> Analysis:
        """For the same match with the players in each other's columns."""
        mistakes, correct = (
            [replace(each, player=each.player.other) for each in judgements]
            for judgements in (self.mistakes, self.correct)
        )
        chances = [replace(c, value=round((not money) - c.value, 4)) for c in self.chances]
        other = replace(self, players=self.players[::-1], mistakes=mistakes, chances=chances)
        return replace(other, correct=correct).with_worst(_WORST)

    def with_worst(self, count: int) -> Analysis:
        """With that many of each player's worst checker plays listed."""
        plays = sorted((m for m in self.mistakes if m.kind is Choice.PLAY), key=lambda m: -m.loss)
        players = [
            replace(performance, worst=[m for m in plays if m.player is player][:count])
            for player, performance in zip(Player, self.players, strict=True)
        ]
        return replace(self, players=players)


def summary(
    match: Match,
    judged: list[list[Decision | Rolled]],
    plies: int,
    left_out: int,
    engine: str = Analysis.engine,
) -> Analysis:
    """From what was `judged` in each game."""
    mistakes, correct, chances, luck = [], [], [], []
    for number, (game, items) in enumerate(zip(match.games, judged, strict=False), 1):
        for item in items:
            if isinstance(item, Rolled):
                luck.append(StepValue(number, item.step, round(item.luck, 3)))
                if item.standing is not None:
                    chances.append(StepValue(number, item.step, round(item.standing, 4)))
            elif item.loss < _SMALLEST_LOSS:
                correct.append(_judgement(number, game, item))
            else:
                mistakes.append(_judgement(number, game, item))
        if game.result and 0 < match.rules.length <= max(game.score_after):
            chances.append(StepValue(number, len(game.entries), game.result.winner.other.value))
    players = [
        _performance(name, [item for items in judged for item in items if item.player is player])
        for player, name in zip(Player, match.names, strict=True)
    ]
    found = Analysis(plies, players, mistakes, chances, left_out, engine, correct, luck)
    return found.with_worst(_WORST)


def _area(kind: Choice, turn: Turn | None, number: int) -> Area:
    if kind in (Choice.WRONG_TAKE, Choice.WRONG_PASS):
        return Area.TAKING
    if not (kind is Choice.PLAY and turn and turn.before):
        return Area.DOUBLING
    if in_contact(turn.before):
        return Area.OPENING if number <= _OPENING else Area.CONTACT
    return Area.RACE if highest_point(turn.before.mover) > HOME else Area.BEAR_OFF


def _judgement(number: int, game: Game, decision: Decision) -> Judgement:
    entry = game.entries[decision.step]
    played = entry if isinstance(entry, Turn) and decision.kind is Choice.PLAY else None
    turn = 1 + sum(isinstance(earlier, Turn) for earlier in game.entries[: decision.step])
    return Judgement(
        game=number,
        turn=turn,
        dice=str(played.roll) if played else "",
        played=decision.played,
        best=decision.best,
        loss=round(decision.loss, 3),
        step=decision.step,
        player=decision.player,
        kind=decision.kind,
        mark=next((mark for mark, least in _LOSSES.items() if decision.loss > least), None),
        best_steps=decision.candidates[0].steps,
        area=_area(decision.kind, played, turn),
        candidates=decision.candidates,
    )


def _pr(decisions: list[Decision]) -> float:
    return 500 * sum(decision.loss for decision in decisions) / max(len(decisions), 1)


def grade(pr: float) -> str:
    return next((word for most, word in _GRADES.items() if round(pr, 1) <= most), "beginner")


def _performance(name: str, judged: list[Decision | Rolled]) -> Performance:
    decisions = [item for item in judged if isinstance(item, Decision)]
    rolls = [item for item in judged if isinstance(item, Rolled)]
    plays = [decision for decision in decisions if decision.kind is Choice.PLAY]
    cubes = [decision for decision in decisions if decision.kind is not Choice.PLAY]
    return Performance(
        name=name,
        error_rate=round(2 * _pr(decisions), 1),
        decisions=len(decisions),
        worst=[],
        pr=round(_pr(decisions), 2),
        checker_pr=round(_pr(plays), 2),
        checker_decisions=len(plays),
        cube_pr=round(_pr(cubes), 2),
        cube_decisions=len(cubes),
        luck=round(sum(roll.luck for roll in rolls), 3),
        luck_worth=round(sum(roll.luck * roll.worth for roll in rolls), 4),
        grade=grade(_pr(decisions)) if decisions else "",
    )
