"""Buttons for a reply's closing question. Each sends what the caller could as well have typed.

They are made from the wording, and not kept in `domain/`, since Rasa would read them out on a call.
"""

from __future__ import annotations

import re

from recourse.channel.replies import READ_BACK_PREFIX

_READ_BACK = re.compile(r"\bShall I [^?]*\?$")
_OPTION = re.compile(r"(?<!\S)(\d): (.+?)\. (?=\d: |(?:[^.,]*\d (?:more|other)[^.]*\. )?[^.]*\?$)")


def buttons_for(question: str, name: str = "") -> list[dict[str, str]]:
    if name.startswith(READ_BACK_PREFIX) or _READ_BACK.search(question):
        return [{"title": answer, "payload": answer} for answer in ("Yes", "No")]
    options = _OPTION.findall(question)
    if f". {len(options) + 1}: " in question:  # In a team's words, the last one has no clear end.
        return []
    # A merchant's name may look like the start of another option.
    in_order = [int(number) for number, _ in options] == list(range(1, len(options) + 1))
    return [{"title": title, "payload": f"Number {n}"} for n, title in options if in_order]
