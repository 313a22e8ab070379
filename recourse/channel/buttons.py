"""Buttons for a reply's closing question. Each sends what the caller could as well have typed.

They are made from the wording, and not kept in `domain/`, since Rasa would read them out on a call.
"""

from __future__ import annotations

import re

_READ_BACK = re.compile(r"\bShall I [^?]*\?$")
_OPTION = re.compile(r"(?<!\S)(\d): (.+?)\. (?=\d: |There are \d+ more\. |Which [^.]*\?$)")


def buttons_for(question: str) -> list[dict[str, str]]:
    if _READ_BACK.search(question):
        return [{"title": answer, "payload": answer} for answer in ("Yes", "No")]
    options = _OPTION.findall(question)
    # A merchant's name may look like the start of another option.
    in_order = [int(number) for number, _ in options] == list(range(1, len(options) + 1))
    return [{"title": title, "payload": f"Number {n}"} for n, title in options if in_order]
