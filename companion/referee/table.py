"""The state of the table."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from companion.referee import facts
from companion.referee.clock import Clock
from companion.referee.inputs import Press
from companion.referee.judging.decoder.beam import Decoder
from companion.referee.judging.verdict import Judgement
from companion.referee.reading import Colour, Die, Reading, Seating
from companion.referee.terms import Draft, MatchStarted, Policy, RealDice
from companion.rules.cube import Cube, cube_of
from companion.rules.match import Game, Match, Player, Rules
from companion.rules.position import START, Position, Roll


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
class WorkingMemory:
    """What the referee has in mind but has not decided. Never journalled, and never shown."""

    looks: int = 0
    agreeing_looks: int = 0
    judgement: Judgement | None = None
    conclusion: tuple[facts.Fact, ...] = ()
    jumbled_since: float | None = None
    last_press: Press | None = None
    last_press_at: float = 0
    last_turns_reading: Reading | None = None


@dataclass(frozen=True)
class Following:
    """With real dice: the decoder, a summary of the table that it has `shown`, and its wishes.

    It is not journalled either. After a restart the decoder begins again from the table.
    """

    decoder: Decoder
    shown: object
    look_at: float | None = None
    second_look: bool = False


@dataclass(frozen=True)
class Table:
    """`position` is from the side of `player`, whose turn it is; None where it is not known.

    Times are seconds on the match's own clock, which stands still while the box is off.
    """

    phase: Phase = Phase.NO_MATCH
    start: MatchStarted | None = None
    match: Match = field(default_factory=lambda: Match(("A", "B"), Rules()))
    request: facts.MatchRequested | None = None
    draft: Draft | None = None
    booking: MatchStarted | None = None
    called_at: float | None = None
    chosen_for_club: facts.ChosenForClub | None = None
    seed: str | None = None
    dice_drawn: int = 0
    dice_seen: int = 0  # ahead of those drawn, after a rewind
    may_double_at: frozenset[int] = frozenset()  # the dice drawn at each double that it took back
    clock: Clock | None = None
    clock_at_flag: Clock | None = None
    camera_working: bool = True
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
    rivals: tuple[facts.Line, ...] = ()
    doubtful: frozenset[int] = frozenset()

    lying: tuple[Die, ...] = ()
    cocked: str | None = None

    roll_queued: bool = False
    rolled_unasked: bool = False
    reminded_to_move: bool = False
    asked_if_cleared: bool = False
    board_wanted: bool = False
    showing_position: bool = False
    prompt: facts.Prompted | None = None
    prompted_at: float = 0
    flag: facts.Flagged | None = None
    question: facts.Asked | None = None
    choice: int = 0
    resignation: facts.ResignationOffered | None = None
    agreed: Player | None = None
    notice: facts.Noticed | None = None
    noticed_at: float = 0
    undo: Table | None = field(default=None, repr=False)
    memory: WorkingMemory = field(default_factory=WorkingMemory, compare=False, repr=False)
    following: Following | None = field(default=None, compare=False, repr=False)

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
    def waiting_for(self) -> Player | None:
        """The player who is to act; nobody while the box has the word."""
        if self.question or self.resignation:
            return None
        if self.phase is Phase.DOUBLED and (offer := self.cube.offer):
            return offer.player.other
        if self.phase is Phase.TO_ROLL and self.closed_out:
            return self.player.other
        return self.player if self.phase in (Phase.TO_ROLL, Phase.ROLLED) else None

    @property
    def on_clock(self) -> Player | None:
        """The player whose time runs. Putting an illegal move right is part of the turn."""
        flagged = self.phase is Phase.FLAGGED and not (self.question or self.resignation)
        return self.player if flagged else self.waiting_for

    @property
    def wants_a_look(self) -> bool:
        """Whether each still frame is wanted, and not only those that show a change."""
        return self.question is None and (
            self.phase in (Phase.SET_UP, Phase.JUDGING)
            or self.board_wanted
            or self.wants_a_second_look
        )

    @property
    def wants_a_second_look(self) -> bool:
        """A slower and steadier one, before anybody is accused."""
        if self.following and self.following.second_look:
            return True
        return self.phase is Phase.JUDGING and 0 < self.memory.looks <= 3

    def name(self, player: Player) -> str:
        return self.match.names[player]
