"""A match's analysis: each player's PR and luck, the mistakes, and how the chances went."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from companion.matchfiles.analysis.decisions import Choice, Decision, Rolled, judge, unsure_steps
from companion.matchfiles.analysis.gnubg import evaluate
from companion.rules.match import SCORE_CONFIRMED, Game, Match, Player, Turn


class Mark(StrEnum):
    BLUNDER = "blunder"
    ERROR = "error"
    DOUBTFUL = "doubtful"


# GNU Backgammon 1.07's thresholds for very bad, bad and doubtful.
_LOSSES = {Mark.BLUNDER: 0.12, Mark.ERROR: 0.06, Mark.DOUBTFUL: 0.03}
_SMALLEST_LOSS = 0.0005  # anything less is shown as 0.000
_WORST = 3


@dataclass(frozen=True)
class Mistake:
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


@dataclass(frozen=True)
class Performance:
    """A PR is 500 times the equity lost for each decision, and the error rate twice the PR.

    `luck` is in normalised equity, and `luck_worth` in match-winning chances or points of money.
    """

    name: str
    error_rate: float
    decisions: int
    worst: list[Mistake]
    pr: float
    checker_pr: float
    checker_decisions: int
    cube_pr: float
    cube_decisions: int
    luck: float
    luck_worth: float


@dataclass(frozen=True)
class Chance:
    """A's chance of winning the match after this step; for money, A's expected lead in points."""

    game: int
    step: int
    value: float


@dataclass(frozen=True)
class Analysis:
    """`left_out` counts the turns that are not judged. `plies` are as the `engine` counts them.

    One that came with a match file is kept in the journal, so these names are a stored format.
    """

    plies: int
    players: list[Performance]
    mistakes: list[Mistake]
    chances: list[Chance]
    left_out: int
    engine: str = "GNU Backgammon"

    @property
    def came_with_file(self) -> bool:
        return self.engine != Analysis.engine

    def swapped(self, money: bool) -> Analysis:
        """For the same match with the players in each other's columns."""
        mistakes = [replace(m, player=m.player.other) for m in self.mistakes]
        chances = [replace(c, value=round((not money) - c.value, 4)) for c in self.chances]
        other = replace(self, players=self.players[::-1], mistakes=mistakes, chances=chances)
        return other.with_worst(_WORST)

    def with_worst(self, count: int) -> Analysis:
        """With that many of each player's worst checker plays listed."""
        plays = sorted((m for m in self.mistakes if m.kind is Choice.PLAY), key=lambda m: -m.loss)
        players = [
            replace(performance, worst=[m for m in plays if m.player is player][:count])
            for player, performance in zip(Player, self.players, strict=True)
        ]
        return replace(self, players=players)


def games_at_a_known_score(match: Match) -> int:
    """Every equity depends on the score, and so on each earlier game's result and cube."""
    if not match.rules.money and SCORE_CONFIRMED not in dict(match.tags):
        for number, game in enumerate(match.games, 1):
            if game.first_inferred_double is not None or (game.result and game.result.inferred):
                return number
    return len(match.games)


def analyse(
    match: Match, plies: int, progress: Callable[[float], None] = lambda done: None
) -> Analysis:
    judged, left_out, sure_games = [], 0, games_at_a_known_score(match)
    for number, evaluated in enumerate(evaluate(match, plies, progress), 1):
        game = match.games[number - 1]
        unsure = unsure_steps(game) if number <= sure_games else range(len(game.entries))
        turns = ((n, entry) for n, entry in enumerate(game.entries) if isinstance(entry, Turn))
        left_out += sum(turn.is_guess or step in unsure for step, turn in turns)
        judged.append([*judge(game, evaluated, unsure)])
    return summary(match, judged, plies, left_out)


def summary(
    match: Match,
    judged: list[list[Decision | Rolled]],
    plies: int,
    left_out: int,
    engine: str = Analysis.engine,
) -> Analysis:
    """From what was `judged` in each game."""
    mistakes, chances = [], []
    for number, (game, items) in enumerate(zip(match.games, judged, strict=False), 1):
        for item in items:
            if isinstance(item, Decision) and item.loss >= _SMALLEST_LOSS:
                mistakes.append(_mistake(number, game, item))
            elif isinstance(item, Rolled) and item.standing is not None:
                chances.append(Chance(number, item.step, round(item.standing, 4)))
        if game.result and 0 < match.rules.length <= max(game.score_after):
            chances.append(Chance(number, len(game.entries), game.result.winner.other.value))
    players = [
        _performance(name, [item for items in judged for item in items if item.player is player])
        for player, name in zip(Player, match.names, strict=True)
    ]
    return Analysis(plies, players, mistakes, chances, left_out, engine).with_worst(_WORST)


def _mistake(number: int, game: Game, decision: Decision) -> Mistake:
    entry = game.entries[decision.step]
    return Mistake(
        game=number,
        turn=1 + sum(isinstance(earlier, Turn) for earlier in game.entries[: decision.step]),
        dice=str(entry.roll) if isinstance(entry, Turn) and decision.kind is Choice.PLAY else "",
        played=decision.played,
        best=decision.best,
        loss=round(decision.loss, 3),
        step=decision.step,
        player=decision.player,
        kind=decision.kind,
        mark=next((mark for mark, least in _LOSSES.items() if decision.loss > least), None),
        best_steps=decision.best_steps,
    )


def _pr(decisions: list[Decision]) -> float:
    return 500 * sum(decision.loss for decision in decisions) / max(len(decisions), 1)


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
    )
