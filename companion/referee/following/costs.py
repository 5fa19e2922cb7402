"""What each supposition costs a history, as the natural logarithm of the odds against it.

They were set by reasoning about which explanation should win, as the comments say, and checked on
simulated matches (docs/figures.md). For scale, a checker that the camera misses costs about 4.
"""

from companion.referee.following.throws import NoRoll

# The board. Between the ends of two turns anything may be on it, so a mismatch costs only so much.
DISORDER, BOTH_IN_DISORDER = 7.0, 8.0
DIFFERS = 3.0  # from this cost on, a side plainly does not stand as it did

# Throws.
GOOD_THROW_UNPLAYED = 4.5
COCKED_PLAYED = 4.0  # for each fault of the throw, but for those that the camera may imagine
PLAYED_ALTHOUGH = {NoRoll.TILTED: 1.5, NoRoll.OFF_THE_BOARD: 2.5}
ODD_THROW_UNPLAYED = 1.0  # a lone die, or the wrong half: over CLOSED_OUT, which may be the cause
THEIR_HALF_UNPLAYED = 3.0  # both dice, so that it looks like the other player's throw
PUSHED_ASIDE, LAID_DOWN_AGAIN = 0.5, 2.0
MOVED_BEFORE_THROW = 7.0  # the thrower's checkers did not stand as the record has them
WRONG_STARTER = 0.5  # the higher opening die lay on the other player's right
PLAYED_ON_THE_LEFT = 0.05  # where either half will do: it only tells which of two throws counted
UNSEEN_THROW, UNSEEN_WHILE_BLIND = 5.0, 2.0  # the first is under DISORDER, which it explains
NO_TIME_TO_THROW = 4.0  # besides: the last player's dice were still lying
CLOSED_OUT = 0.3  # such a player need not throw

# The end of a turn.
NOT_SIGNALLED = 1.0  # it has ended, though no dice were lifted and nothing was pressed
CHANGED_LATE = 3.0  # its player moved, or is going to move, after that sign
EACH_SECOND, EACH_SECOND_PRESSED, EACH_SECOND_UNSEEN = 5.0, 10.0, 0.5  # for which nothing moves
LONGEST_WAIT, WAIT_UNDER_COVER = 11.0, 3.1  # the second leaves too much doubt for blame
LEFT_BEHIND = 6.0  # for each further throw that has come since
ILLEGAL = 6.0  # under GOOD_THROW_UNPLAYED + UNSEEN_THROW, so that none is explained away
EACH_STRAY = 1.5  # a checker that has moved, beyond what one slip would move
THEIRS_MOVED, ONLY_THEIRS_MOVED = 0.5, 4.0  # the first, with ILLEGAL, is under DISORDER
EACH_PIP_OUT = 0.25  # from the roll's, beyond one die's worth
POSITION_LOST = 12.0  # nothing leads to what the board shows, so it is taken as it is
EACH_PIP = 0.03  # of the ways that such a board may be played, those nearer home are likelier

# The end of a game. Clearing the board can pass for a throw unseen, or for an illegal move.
CONCEDED, SPOKEN_PASS = 1.5, 4.0
EACH_HOPE, MOST_HOPE = 30.0, 4.5  # besides, times the chance that the loser still had
LAST_ROLL_UNPLAYED, THROWN_AFTER_THE_END = 4.5, 9.0
AFTER_A_WIN = 2.0  # the most for the winner's checkers' being in view: under CHANGED_LATE

# The cube.
DOUBLE, UNSEEN_DOUBLE = 0.5, 1.5  # the second is under CUBE_MISPLACED
DOUBLE_WHEN_CLOSED_OUT = 2.0  # besides, since it is more likely the opponent's
OFFER_IGNORED = 3.0  # the cube was put on the playing surface for no reason
CUBE_MISPLACED = 2.0  # it lies on the wrong side, or shows the wrong number
TAKEN_OUT_OF_VIEW, TAKEN_WHERE_IT_LAY, TAKEN_TO_THE_WRONG_SIDE = 1.0, 2.0, 5.0
