"""What the bodies of the club's requests have in common."""

from pydantic import BaseModel


class Strict(BaseModel, extra="forbid", allow_inf_nan=False):
    pass


class Confirmable(Strict):
    confirmed: list[str] | None = None
    take_offer: bool = False
