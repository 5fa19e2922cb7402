"""A match as its facts leave it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from companion.referee.match import facts
from companion.referee.match.clock import Clock
from companion.referee.match.terms import MatchStarted, RealDice
from companion.referee.reading import Colour, Seating
from companion.rules.cube import Cube, Refusal, cube_of, refuse_double
from companion.rules.match import Game, Match, Player, Rules
from companion.rules.position import START, Position, Roll
from companion.rules.terms import Policy


class Phase(StrEnum):
    NO_MATCH = "no-match"
    SEATING = "seating"
    STARTING = "starting"
    SET_UP = "set-up"
    OPENING = "opening"
    TO_ROLL = "to-roll"
    DOUBLED = "doubled"
    ROLLED = "rolled"
    JUDGING = "judging"
    FLAGGED = "flagged"
    GAME_OVER = "game-over"
    MATCH_OVER = "match-over"


DICE_ON_TABLE = (Phase.ROLLED, Phase.JUDGING, Phase.FLAGGED)
BETWEEN_MATCHES = (Phase.NO_MATCH, Phase.SEATING, Phase.STARTING, Phase.MATCH_OVER)
IN_GAME = (Phase.TO_ROLL, Phase.DOUBLED, *DICE_ON_TABLE)


@dataclass(frozen=True)
class MatchState:
    """`position` is from the side of `player`, whose turn it is; None where it is not known.

    Times are seconds on the match's own clock, which stands still while the box is off.
    """

    phase: Phase = Phase.NO_MATCH
    start: MatchStarted | None = None
    match: Match = field(default_factory=lambda: Match(("A", "B"), Rules()))
    request: facts.MatchRequested | None = None
    booking: MatchStarted | None = None
    called_at: float | None = None
    seed: str | None = None
    dice_drawn: int = 0
    dice_seen: int = 0  # ahead of those drawn, after a rewind
    may_double_at: frozenset[int] = frozenset()  # the dice drawn at each double that it took back
    clock: Clock | None = None
    clock_at_flag: Clock | None = None
    clock_stopped: bool = False
    time: float = 0
    phase_began: float = 0

    light_home_corner: int | None = None
    seating: Seating | None = None
    colour_of_a: Colour = Colour.LIGHT  # with real dice, which cannot show it
    opening: tuple[int | None, int | None] = (None, None)
    player: Player = Player.A
    roll: Roll | None = None
    faces_read: tuple[int, ...] | None = None
    position: Position | None = None
    cocked: str | None = None
    flag: facts.Flagged | None = None
    reminded_to_move: bool = False
    board_wanted: bool = False
    undo: MatchState | None = field(default=None, repr=False)

    @property
    def game(self) -> Game:
        return self.match.games[-1] if self.match.games else Game()

    @property
    def ticket(self) -> str:
        """That of the club's match which is booked or under way; otherwise empty."""
        start = self.booking if self.phase in BETWEEN_MATCHES else self.start
        return start.ticket if start else ""

    @property
    def idle(self) -> bool:
        """No match is under way, or none in which a die has been rolled."""
        unstarted = self.phase in (Phase.SET_UP, Phase.OPENING) and len(self.match.games) == 1
        return self.phase in BETWEEN_MATCHES or (unstarted and not self.dice_drawn)

    @property
    def free_at_box(self) -> bool:
        """Those at the buttons may set up a match of their own, or change one not yet begun."""
        return self.idle and not self.ticket

    @property
    def mendable(self) -> bool:
        """A phone may change the match that it has set up. A score is not for one to discard."""
        return self.free_at_box and not any(self.match.score)

    @property
    def free(self) -> bool:
        """Anyone may have the table, since nobody has set up a match that waits for them here."""
        if self.phase in BETWEEN_MATCHES:
            asked_for = self.phase is Phase.STARTING and self.request and self.request.draft
            return self.free_at_box and not asked_for
        waiting = self.start and (self.start.set_up_by_hand or any(self.start.score))
        return self.free_at_box and not waiting

    @property
    def policy(self) -> Policy:
        return self.start.policy if self.start else Policy.CORRECT

    @property
    def real_dice(self) -> RealDice | None:
        return self.start.real_dice if self.start else None

    @property
    def cube(self) -> Cube:
        return cube_of(self.game)

    @property
    def movers_seating(self) -> Seating | None:
        if self.seating is None or self.player is Player.A:
            return self.seating
        return self.seating.swapped()

    @property
    def shown_position(self) -> Position | None:
        """For spectators: from A's side, and the start position until the game has opened."""
        if self.phase in (Phase.SET_UP, Phase.OPENING):
            return START
        return self.position.swapped() if self.position and self.player else self.position

    @property
    def light_player(self) -> Player:
        """A, until a move has shown otherwise."""
        return Player(self.seating.colour if self.seating else self.colour_of_a)

    @property
    def closed_out(self) -> bool:
        return self.position is not None and self.position.closed_out

    @property
    def to_act(self) -> Player | None:
        """The player who is to roll, move or answer the cube."""
        if self.phase is Phase.DOUBLED and (offer := self.cube.offer):
            return offer.player.other
        if self.phase is Phase.TO_ROLL and self.closed_out:
            return self.player.other
        return self.player if self.phase in (Phase.TO_ROLL, Phase.ROLLED) else None

    @property
    def on_clock(self) -> Player | None:
        """The player whose time runs. Putting an illegal move right is part of the turn."""
        if self.clock is None or self.clock_stopped:
            return None
        return self.player if self.phase is Phase.FLAGGED else self.to_act

    def why_no_double(self) -> Refusal | None:
        """None if the player who is about to roll may double."""
        # Real dice are thrown anew after a rewind, and a double that it took back may be repeated.
        again = self.real_dice or self.dice_drawn in self.may_double_at
        seen = Refusal.ROLL_SEEN if self.dice_drawn < self.dice_seen and not again else None
        return refuse_double(self.match.rules, self.game, self.player) or seen

    def opening_wanted(self, player: Player) -> bool:
        """Whether the player still has to roll an opening die; after a tie, both have."""
        return self.opening[player] is None or None not in self.opening

    def name(self, player: Player) -> str:
        return self.match.names[player]
