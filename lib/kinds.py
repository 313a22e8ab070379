"""Every kind of filing, by name."""

from lib.cards import CARD_BLOCK, CARD_CHANGE
from lib.disputes import DISPUTE, WITHDRAWAL
from lib.notes import DISPUTE_NOTE, RETURN_NOTE
from lib.return_rules import AMENDMENT, RETURN

KINDS = {kind.name: kind for kind in (DISPUTE, WITHDRAWAL, CARD_BLOCK, RETURN, AMENDMENT)}
KINDS |= {kind.name: kind for kind in (CARD_CHANGE, DISPUTE_NOTE, RETURN_NOTE)}
