"""The match that the settings start, and the settings that start a match."""

from companion.referee.match.terms import MatchStarted
from companion.settings import Settings, changed, sections_of


def match_start(
    settings: Settings, score: tuple[int, int] = (0, 0), after_crawford: bool = False
) -> MatchStarted:
    """Without its dice's commitment, which the service adds."""
    match, names = settings.match, (settings.players.a, settings.players.b)
    tags = tuple(tag for tag in (("Site", match.site), ("Event", match.event)) if tag[1])
    return MatchStarted(
        names, settings.terms, tags=tags, score=score, after_crawford=after_crawford
    )


def with_draft(settings: Settings, draft: MatchStarted) -> Settings:
    """Only what the draft states and changes is set, so the rest still follows the preset."""
    stated = draft.terms.model_dump(exclude_unset=True, exclude_none=True)
    usual = settings.terms.model_dump()
    changes = sections_of({name: value for name, value in stated.items() if value != usual[name]})
    return changed(settings, {"players": dict(zip("ab", draft.names, strict=True)), **changes})
