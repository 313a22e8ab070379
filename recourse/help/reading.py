"""From a help page's files to its passages, or to an error that names the file and the cause."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes

from recourse.case_service.importing.encoding import WESTERN, caveat
from recourse.errors import HelpPageError
from recourse.help.blocks import tidy
from recourse.help.files import HTML, HelpFiles
from recourse.help.html import read_html
from recourse.help.markdown import read_markdown
from recourse.help.outline import Topic, outline
from recourse.help.passage import Passage

MEGABYTE = 1_000_000
MOST_BYTES_IN_A_FILE, MOST_BYTES = 5 * MEGABYTE, 20 * MEGABYTE
MOST_PASSAGES, LONGEST_PASSAGE = 5000, 5000

_SHOWN = 3
_WEB_PAGE = re.compile(r"\s*<(?:!doctype html|html)\b", re.IGNORECASE)
_NAMES_NO_TOPIC = {"help", "faq", "faqs", "index", "readme"}


@dataclass(frozen=True)
class Page:
    """`source` names its files, and `notes` say what was left out or assumed."""

    source: str
    passages: Sequence[Passage]
    notes: Sequence[str]


def read_page(files: HelpFiles, encoding: str | None = None) -> Page:
    passages: dict[Passage, None] = {}
    notes: list[str] = []
    size = 0
    for file in files.pages:
        name = files.name(file)
        data = _bytes(file, name)
        if (size := size + len(data)) > MOST_BYTES:
            limit = f"{MOST_BYTES // MEGABYTE} MB"
            raise HelpPageError(f"{files.root.name}: the pages come to more than {limit}")
        text, codec = _decode(data, name, encoding)
        topic = _outline(text, file, files)
        found = list(topic.passages())
        _require_short(found, name)
        passages |= dict.fromkeys(found)
        if len(passages) > MOST_PASSAGES:
            raise HelpPageError(f"{files.root.name} has more than {MOST_PASSAGES:,} passages")
        remarks = (*_left_out(topic), None if encoding else caveat(file, codec))
        notes += [f"{name}: {remark}" for remark in remarks if remark]
    if not passages:
        raise HelpPageError(f"{files.root.name}: no heading has any text under it")
    count = len(files.pages)
    folder = f"{files.root.name}/, {count:,} file{'s' * (count > 1)}"
    return Page(folder if files.in_a_folder else files.root.name, list(passages), notes)


def _bytes(file: Path, name: str) -> bytes:
    try:
        with file.open("rb") as opened:
            data = opened.read(MOST_BYTES_IN_A_FILE + 1)
    except OSError as error:
        raise HelpPageError(f"cannot read {file}: {error.strerror}") from None
    if len(data) > MOST_BYTES_IN_A_FILE:
        raise HelpPageError(f"{name} is larger than {MOST_BYTES_IN_A_FILE // MEGABYTE} MB")
    return data


def _decode(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding. Unicode wins if it fits, however noisy a page's scripts look."""
    candidates = ["utf_8", "utf_16", "utf_32", encoding or WESTERN]
    fits = from_bytes(data, cp_isolation=candidates, threshold=math.inf, preemptive_behaviour=False)
    found = min(fits, key=lambda fit: not fit.encoding.startswith("utf"), default=None)
    if found is None or "\0" in str(found):
        raise HelpPageError(
            f"{name} is binary, or text in neither Unicode nor {encoding or 'Windows-1252'}."
            " Save it as Markdown or HTML in UTF-8, or name its encoding, such as --encoding cp1250"
        )
    if not (text := str(found).lstrip("\ufeff")).strip():
        raise HelpPageError(f"{name} is empty")
    return text, found.encoding


def _outline(text: str, file: Path, files: HelpFiles) -> Topic:
    read = read_html if file.suffix.lower() in HTML or _WEB_PAGE.match(text) else read_markdown
    try:
        document = read(text)
        page = outline(document.blocks)
    except RecursionError:
        raise HelpPageError(f"{files.name(file)}: its tags are nested too deeply") from None
    title = document.title or (_title_in(file, files.root) if files.in_a_folder else "")
    has_own_title = any(topic.level == 1 for topic in page.topics)
    if title and not has_own_title and (page.topics or files.in_a_folder):
        page.headings.append(title)
    if not page.topics and not page.text and len(files.pages) == 1:
        raise HelpPageError(f"{files.name(file)} has no text to read{_hint(text)}")
    if page.text and not page.topics and not page.headings:
        raise HelpPageError(
            f"{files.name(file)} has no headings. Put one above each answer, such as"
            f" {'<h2>Do you gift wrap?</h2>' if read is read_html else '## Do you gift wrap?'}"
        )
    return page


def _hint(text: str) -> str:
    scripted = "<script" in text.lower()
    return ". If a script draws the page, save it from a browser as complete" if scripted else ""


def _title_in(file: Path, root: Path) -> str:
    """`02-gift_wrap.md` is "Gift wrap", and so is `gift-wrap/index.html`."""
    for name in reversed(file.relative_to(root).with_suffix("").parts):
        words = tidy(re.sub(r"^(?:\d{1,2}[_.]|0\d-|\d{4,}-)|[-_]", " ", name))
        if words and words.lower() not in _NAMES_NO_TOPIC:
            return words[0].upper() + words[1:]
    return ""


def _require_short(passages: Sequence[Passage], name: str) -> None:
    for passage in passages:
        length = sum(map(len, (passage.section, *passage.headings, passage.text)))
        if length > LONGEST_PASSAGE:
            raise HelpPageError(
                f"{name}: the passage under {_quoted(passage.headings[0])} has {length:,}"
                f" characters, and the limit is {LONGEST_PASSAGE:,}. Divide it with more headings"
            )


def _left_out(page: Topic) -> Iterator[str]:
    if page.text and not page.headings:
        yield f"text that is under no heading is left out: {_quoted(page.text)}"
    if not page.text and not page.topics:
        yield "passed over, since it has no text to read"
    if empty := list(page.without_text()):
        shown = ", ".join(map(_quoted, islice(empty, _SHOWN)))
        more = f" and {len(empty) - _SHOWN:,} more" if len(empty) > _SHOWN else ""
        yield f"headings with no text are left out: {shown}{more}"


def _quoted(text: str) -> str:
    return f'"{tidy(text) if len(text) <= 80 else tidy(text[:77]) + "..."}"'
