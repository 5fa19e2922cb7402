"""Every error that a user, a file or a device can cause. Any other exception is a bug."""

BUG = "this is a bug in Backgammon Companion: please report it, with the log"


class CompanionError(Exception):
    """The message names the cause in one line, and nothing has been lost."""


class UseError(CompanionError):
    """The command cannot be carried out with these options or files."""


class SettingsError(CompanionError):
    """The message names the setting."""


class FileError(CompanionError):
    """A text file, picture, video or recording is too large, or is not what it should be."""


class NoGameError(FileError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"no game was seen: {cause}")


class MalformedError(CompanionError, ValueError):
    """Text or numbers that are no position, roll or match at all, legal or not."""


class MatchFileError(MalformedError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class DeviceError(CompanionError):
    """A device is missing or has failed; the message says which, and what to check."""


class BoardError(CompanionError):
    """The board cannot be found or learned; the message says what to change."""


class DirectiveError(CompanionError):
    """The referee cannot do that now; nothing has changed."""


class HistoryError(CompanionError):
    """A stored fact cannot be read, or cannot follow those before it."""


class AnalysisError(CompanionError):
    """The match cannot be analysed or audited."""


class CorrectionError(CompanionError):
    """The record cannot be corrected in that way; nothing has changed."""


class StorageError(CompanionError):
    """A database cannot give or take what was asked."""


class DamagedError(StorageError):
    """The file itself is at fault."""


class CutShortError(DamagedError):
    """The file is sound, but the last things that were written to it are gone."""


class DiskFullError(StorageError):
    """Nothing of the attempted write was stored."""


class ClubError(CompanionError):
    """The club cannot do that; nothing has changed."""


class NotFoundError(ClubError):
    """There is no such member, event, table or record."""


class NotYoursError(ClubError):
    """A table sent a match that it was not given."""
