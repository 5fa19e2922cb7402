"""What each supposition costs a history, as the natural logarithm of the odds against it.

Only their order matters much. They were set by reasoning about which explanation should win, as
the comments say, and then checked on simulated matches (docs/figures.md). For scale, a checker
that the camera misses costs about 4, and one that it invents about 8.
"""

# A board that does not show the position.
MID_MOVE = 2.0  # while the dice lie, the mover may try anything
MOVING_AT_THROW = 5.0  # the move had begun before the dice were seen, with no gap to blame
DISORDER = 8.0  # between turns: a stray checker, or a bad picture

# Throws.
THROW_IGNORED = 4.0  # it looked good, and was not played
SECOND_THROW_IGNORED = 6.0  # more than the above, so that of two throws the later one counts
NUDGE = 0.5  # the dice in play were pushed aside, or the opponent threw too soon
WRONG_HALF = 1.0  # over CLOSED_OUT, since the half also says who has thrown
COCKED_PLAYED = 4.0
THROW_TAKEN_LATE = 2.0  # dice that were lying already turn out to be the roll
PICKED_UP_UNMOVED, PICKED_UP_MID_MOVE = 1.5, 9.5  # the second is over ILLEGAL, which must win
WRONG_STARTER = 0.5  # the higher opening die lay on the other player's right

# Moves.
ILLEGAL = 6.0  # under THROW_IGNORED + UNSEEN_TURN, so that no illegal move is explained away
BOTH_SIDES_MOVED = 7.0  # in a blink, at a live table: just under a turn unseen in that time
UNEXPLAINED = 9.0  # no legal play fits, and nobody can be accused: any legal story is better
EACH_STRAY_CHECKER = 1.5  # for the latter, beyond the first two
CORRECTED = 1.5  # a move is made again, while its dice lie or because it was illegal
MOVE_CHANGED = 7.0  # a legal one, after the pick-up
UNSEEN_TURN, UNSEEN_TURN_IN_A_BLINK = 3.5, 7.5  # two, or one, must beat DISORDER
CLOSED_OUT = 0.3  # such a player need not throw
POSITION_LOST = 14.0  # nothing leads to what the board shows, so it is taken as it is
EACH_PIP = 0.03  # of the ways that such a board may be played, those nearer home are likelier
GAME_ABANDONED = 12.0  # over DISORDER, so that one bad picture ends no game

# The cube.
DOUBLE = 0.5
OFFER_IGNORED = 3.0  # the cube was put on the playing surface for no reason
CUBE_MISPLACED = 2.0  # it lies on the wrong side, or shows the wrong number
TAKEN_OUT_OF_VIEW, TAKEN_WHERE_IT_LAY, TAKEN_TO_THE_WRONG_SIDE = 1.0, 2.0, 5.0
UNSEEN_DOUBLE = 3.0
DOUBLE_OVERLOOKED = 1.5  # the cube was away and has changed sides: under CUBE_MISPLACED
CONCESSION = 5.0  # against a pass, when the board is set up anew

# Seconds out of sight: enough for a whole turn to pass, and too long to know what was thrown.
TIME_FOR_A_TURN, TOO_LONG_TO_ACCUSE = 3.0, 10.0
