"""The few of a caller's records that Claude is shown, under labels that mean nothing elsewhere."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from lib import labels
from lib.records import Account, Card, CaseKind, Charge, Item, Variant
from recourse.understanding.claude.masking import particulars, starred
from recourse.understanding.reading import Mention, Request
from recourse.understanding.resolving import charges, items
from recourse.understanding.resolving.picking import Clue, Description

MOST_CARDS, MOST_CHARGES, MOST_ITEMS, MOST_VARIANTS = 10, 40, 25, 40
_LATEST_CASES = 5
_LONGEST_VALUE = 80

Record = TypeVar("Record")
Row = dict[str, str]


@dataclass(frozen=True)
class Shortlist:
    """`rows` is all that is shown, and `records` says what each of its labels stands for."""

    rows: dict[str, list[Row]] = field(default_factory=dict)
    records: dict[str, Card | Charge | Item | Variant] = field(default_factory=dict)
    items: Sequence[Item] = ()

    def pick(self, label: str, said: Mention) -> str | None:
        """Its id, unless it was not shown, or the caller named another card or order."""
        endings = Mention(card_endings=said.card_endings)
        match self.records.get(label):
            case Card() as card if charges.fits_card(endings, card):
                return card.card_id
            case Charge() as charge if charges.fits_card(endings, charge.card):
                return charge.transaction_id
            case Item() as item if self._is_in_the_order_named(item, said):
                return item.item_id
        return None

    def replacement(self, label: str) -> str | None:
        variant = self.records.get(label)
        return variant.sku if isinstance(variant, Variant) else None

    def _is_in_the_order_named(self, item: Item, said: Mention) -> bool:
        order = Request(mention=Mention(codes=said.codes, orders=said.orders))
        named = items.resolve(Description([Clue(order)]), items.Purchases(self.items))
        return named is None or item in named


def shortlist_of(account: Account, said: Mention) -> Shortlist:
    """Of the records that the words do not favour, the account's first are shown."""
    filed = [case.subject_id for case in account.cases[-_LATEST_CASES:]]
    request, purchases = Request(mention=said), items.Purchases(account.items, account.variants)
    billed = _capped(
        account.charges,
        _charges_favoured(request, account.charges),
        lambda charge: charge.transaction_id in filed,
        MOST_CHARGES,
    )
    named = (items.resolve(Description([c]), purchases) for c in purchases.clues_in(request))
    favoured = [item for found in named for item in found or ()]
    bought = _capped(account.items, favoured, lambda item: item.item_id in filed, MOST_ITEMS)
    variants = dict.fromkeys(variant for item in bought for variant in account.variants_of(item))
    orders = list(dict.fromkeys(item.order_id for item in bought))
    products = {item.product_id: item.name for item in bought}
    shortlist, hidden = Shortlist(items=account.items), particulars(account.customer)

    def show(kind: str, letter: str, record: Card | Charge | Item | Variant, **row: object) -> None:
        rows = shortlist.rows.setdefault(kind, [])
        label = f"{letter}{len(rows) + 1}"
        shown = {name: starred(str(v), hidden)[:_LONGEST_VALUE] for name, v in row.items() if v}
        rows.append({"label": label} | shown)
        shortlist.records[label] = record

    for card in account.cards[:MOST_CARDS]:
        blocked = _filed(account, "card_block", card.card_id)
        show("cards", "k", card, card=labels.card(card), filed=blocked)
    for charge in billed:
        show(
            *("charges", "c", charge),
            merchant=charge.merchant,
            amount=labels.money(charge.amount, charge.currency),
            date=charge.date,
            card=labels.card(charge.card),
            filed=_filed(account, "dispute", charge.transaction_id),
        )
    for item in bought:
        show(
            *("items", "i", item),
            name=item.name,
            options=item.variant,
            quantity=item.quantity,
            price=labels.money(item.price, item.currency),
            order=f"o{orders.index(item.order_id) + 1}",
            delivered=item.delivered_on,
            filed=_filed(account, "return", item.item_id),
        )
    for variant in list(variants)[:MOST_VARIANTS]:
        show("replacements", "v", variant, of=products[variant.product_id], options=variant.variant)
    return shortlist


def _charges_favoured(request: Request, billed: Sequence[Charge]) -> list[Charge]:
    """The best fits come first, and then the rest from each merchant that may have been named."""
    clues, statement = charges.clues_in(request, billed), charges.Statement(billed)
    fits = (charges.resolve(Description([clue]), statement) for clue in clues)
    names = {name for clue in clues for name in clue.names}
    return [
        *(c for found in fits for c in found or ()),
        *(c for c in billed if c.merchant in names),
    ]


def _capped(
    every: Sequence[Record],
    favoured: Sequence[Record],
    is_filed: Callable[[Record], bool],
    most: int,
) -> list[Record]:
    """The words fill half of it at most, so that they cannot crowd out what is in hand."""
    first = list(dict.fromkeys(favoured))[: most // 2]
    ranked = [*first, *every[: most // 4], *filter(is_filed, every), *every[:most]]
    return list(dict.fromkeys(ranked))[:most]


def _filed(account: Account, kind: CaseKind, subject_id: str) -> str:
    case = account.live_case(kind, subject_id)
    if case is None:
        return ""
    what = "exchange" if case.details.get("resolution") == "exchange" else kind
    return f"{what} on {case.filed_on}, {case.status}"
