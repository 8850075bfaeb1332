"""What the table agrees on before the first deal."""

from dataclasses import dataclass
from typing import Literal, get_args

Format = Literal["one_deal", "deals", "running_total"]
FORMATS: tuple[Format, ...] = get_args(Format)
SEATS = (2, 3, 4)
DEFAULT_TARGET = 3
MAX_TARGET = 9
WINNING_POINTS = 61


@dataclass(frozen=True, slots=True)
class Rules:
    """`target` is None under `one_deal`; in the other formats None stands for 3."""

    seats: int = 2
    format: Format = "one_deal"
    target: int | None = None
    race: bool = False

    def __post_init__(self) -> None:
        if self.seats not in SEATS:
            raise ValueError("A table has 2, 3 or 4 seats.")
        if self.format not in FORMATS:
            raise ValueError(f"The format is one of {', '.join(FORMATS)}.")
        if self.format == "one_deal":
            if self.target is not None:
                raise ValueError("one_deal has no target: leave it out, or choose deals or running_total.")
        elif self.target is None:
            object.__setattr__(self, "target", DEFAULT_TARGET)
        elif not 1 <= self.target <= MAX_TARGET:
            raise ValueError(f"The target is from 1 to {MAX_TARGET}.")
