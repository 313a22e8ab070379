"""What a customer wishes to return or exchange, as far as they have said."""

from __future__ import annotations

from dataclasses import dataclass, replace

from lib.records import Resolution, ReturnReason
from recourse.understanding.reading import Request


@dataclass(frozen=True)
class ReturnWish:
    """One id in `shortlist` is the item, and one SKU in `replacements` its replacement.

    Several are a choice, in the order to list them. `missed` says that the customer described
    an item or order that they do not have.
    """

    shortlist: tuple[str, ...] = ()
    missed: bool = False
    resolution: Resolution | None = None
    cancel: bool = False
    replacements: tuple[str, ...] = ()
    replacement_missed: bool = False
    quantity: int | None = None
    more: bool = False
    faulty: bool = False
    reason: str = ""
    queued: tuple[ReturnWish, ...] = ()

    # This package's own memory: the last choice of items offered, the options asked for, the
    # replacements chosen so far, and words that cannot be read until the item is known.
    listed: tuple[str, ...] = ()
    asked: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()
    waiting: str = ""
    pending: tuple[Request, ...] = ()
    step: int = 0
    why: ReturnReason | None = None
    # "All of them", which is fewer than were bought if some have gone back already.
    rest: bool = False

    @property
    def settled(self) -> bool:
        return len(self.shortlist) == 1

    @property
    def filing(self) -> object:
        """All that a read-back says."""
        choice = self.resolution, self.cancel, self.replacements, self.replacement_missed
        return self.shortlist, choice, self.quantity, self.more

    def resolved_as(self, resolution: Resolution | None, *, cancel: bool = False) -> ReturnWish:
        wish = replace(self, resolution=resolution, cancel=cancel)
        if resolution == "exchange":
            return wish
        return replace(wish, replacements=(), replacement_missed=False, asked=())

    def for_another_item(self) -> ReturnWish:
        return ReturnWish(resolution=self.resolution, cancel=self.cancel, queued=self.queued)
