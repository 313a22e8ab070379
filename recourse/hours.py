"""When a team is at work, and so when a reply can be promised."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from functools import cache
from math import inf
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

if TYPE_CHECKING:
    from opening_hours import OpeningHours

_DAYS_LOOKED_AHEAD = 366


@dataclass(frozen=True)
class Week:
    """With no `hours`, every hour counts. With no `zone`, times are the server's."""

    hours: str | None = None
    holidays: str | None = None
    zone: ZoneInfo | None = None

    @property
    def ever_closes(self) -> bool:
        return bool(self.hours or self.holidays)

    def is_open(self, at: float) -> bool:
        opens, _ = next(self.shifts(int(at)), (inf, inf))
        return opens <= at

    def after(self, start: float, working_seconds: float) -> float:
        """The moment by which the team has been at work for that long."""
        left = working_seconds
        for opens, closes in self.shifts(start) if self.ever_closes else ():
            if left <= closes - opens:
                return opens + left
            left -= closes - opens
        return start + working_seconds

    def local(self, at: float) -> datetime:
        return datetime.fromtimestamp(at, UTC).astimezone(self.zone)

    def shifts(self, start: float) -> Iterator[tuple[float, float]]:
        wall, off = self.local(start).replace(tzinfo=None), _days_off(self.holidays)
        for _ in range(_DAYS_LOOKED_AHEAD):
            midnight = datetime.combine(wall.date() + timedelta(1), time.min)
            spans = [] if wall.date() in off else _parsed(self.hours).intervals(wall, midnight)
            for opens, closes, state, _ in spans:
                if str(state) == "open":
                    yield self._instant(opens), self._instant(closes or midnight)
            wall = midnight

    def _instant(self, wall: datetime) -> float:
        return wall.replace(tzinfo=self.zone).timestamp()


def checked_hours(text: str) -> str:
    from opening_hours import validate

    if "PH" in text.upper():
        raise ValueError("leave out PH, and name your public holidays in RECOURSE_DESK_HOLIDAYS")
    if not validate(text := text.replace("–", "-")):
        raise ValueError("not opening hours, such as Mo-Fr 09:00-17:00; Sa 10:00-14:00")
    if not any(Week(text).shifts(datetime.now(UTC).timestamp())):
        raise ValueError("these hours do not open within a year")
    return text


def checked_holidays(text: str) -> str:
    try:
        _days_off(text := text.upper())
    except NotImplementedError:
        raise ValueError("not a country or region, such as US, US-NY or GB-ENG") from None
    return text


@cache
def _parsed(hours: str | None) -> OpeningHours:
    from opening_hours import OpeningHours

    return OpeningHours(hours or "24/7")


@cache
def _days_off(place: str | None) -> Container[date]:
    if place is None:
        return ()
    from holidays import country_holidays  # Slow to import.

    country, _, region = place.partition("-")
    return country_holidays(country, region or None)
