"""Reads a saved web page into blocks, without the site around it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from recourse.help.blocks import QUESTION, Block, Document, Fold, Heading, Line, tidy
from recourse.help.furniture import is_furniture, opens_a_panel

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_HEADINGS = f"{', '.join(_LEVELS)}, [role=heading]"
_WORDLESS = {"img", "picture", "video", "audio", "iframe", "object", "embed", "canvas", "hr"}
_BLOCKS = {
    *("p", "div", "section", "article", "header", "aside", "main", "form", "fieldset", "legend"),
    *("blockquote", "figure", "figcaption", "address", "center", "hgroup", "br", "hr"),
    *("ul", "ol", "li", "dl", "dt", "dd", "details", "summary"),
    *("table", "caption", "tr", "th", "td"),
}
_BOLD = re.compile(r"font-weight: *(?:bold|[6-9]00)")
# Google Docs wraps all that is copied from it in such a `<b>`.
_NOT_BOLD = re.compile(r"font-weight: *(?:normal|[1-4]00)")
_ADDRESS = re.compile(r"(https?://\S+)|(?:mailto|tel):([^?]+).*", re.IGNORECASE)
_ICON = re.compile(r"^[+−▸▶►▼▾›⌄] | ?[+−▸▶►▼▾›⌄¶]$")


def read_html(source: str) -> Document:
    page = LexborHTMLParser(source)
    title = page.css_first("head > title")
    mains = page.css("main, [role=main]")
    content = max(mains, key=lambda main: len(main.text()), default=page.body)
    return Document(tidy(title.text()) if title else "", _blocks(content) if content else [])


@dataclass(frozen=True)
class _Style:
    """A `jump` is a link within the page."""

    bold: bool = False
    jump: bool = False
    in_heading: bool = False


_PLAIN = _Style()
_IN_HEADING = _Style(in_heading=True)


class _Reader:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._runs: list[tuple[str, _Style]] = []
        self._marker: str | None = None

    def read(self, parent: Node, style: _Style) -> None:
        for node in parent.iter(include_text=True):
            if node.is_text_node:
                self._runs.append((node.text(), style))
            elif node.is_element_node and not is_furniture(node, style.in_heading):
                self._element(node, style)

    def end_line(self) -> None:
        runs, self._runs = self._runs, []
        worded = [style for text, style in runs if tidy(text)]
        if not worded:
            return
        if all(style.jump and not style.in_heading for style in worded):
            self.blocks.append(Line())  # A table of contents, or "Back to top".
        else:
            opening = takewhile(lambda run: run[1].bold or run[0].isspace(), runs)
            text, bold = (tidy("".join(text for text, _ in some)) for some in (runs, opening))
            self.blocks.append(Line(text, bold, self._marker))
        self._marker = None

    def _element(self, node: Node, style: _Style) -> None:
        if node.tag in _WORDLESS:
            self._wordless(node)
        elif not style.in_heading and (blocks := _structure(node)) is not None:
            self.end_line()
            self._marker = None
            self.blocks += blocks
        elif node.tag in _BLOCKS or node.tag in _LEVELS:
            self._block(node, style)
        elif node.tag == "a":
            self._link(node, style)
        else:
            self.read(node, _emphasised(node, style))

    def _wordless(self, node: Node) -> None:
        if node.tag == "hr":
            self.end_line()
        self.blocks.append(Line())

    def _block(self, node: Node, style: _Style) -> None:
        self.end_line()
        if node.tag in ("ol", "ul"):
            self._list(node, style)
        else:
            self.read(node, _emphasised(node, style))
        self.end_line()

    def _list(self, node: Node, style: _Style) -> None:
        start = node.attributes.get("start") or ""
        number = int(start) if start.isdecimal() and len(start) < 10 else 1
        for item in node.iter():
            if not item.is_element_node or is_furniture(item, style.in_heading):
                continue
            if item.tag == "li":
                self._marker = f"{number}. " if node.tag == "ol" else ""
                number += 1
            self._element(item, style)
        self._marker = None

    def _link(self, node: Node, style: _Style) -> None:
        target, words = (node.attributes.get("href") or "").strip(), tidy(node.text())
        jump = target.startswith("#") and len(target) > 1
        if jump and not any(map(str.isalnum, words)) and style.in_heading:
            return  # A heading's own permalink.
        self.read(node, replace(style, jump=jump))
        if not style.in_heading and words and (match := _ADDRESS.fullmatch(target)):
            address = match[1] or match[2]
            if _bare(address) not in _bare(words):
                self._runs.append((f" ({address})", style))


def _blocks(parent: Node, style: _Style = _PLAIN) -> list[Block]:
    reader = _Reader()
    reader.read(parent, style)
    reader.end_line()
    return reader.blocks


def _words(node: Node, style: _Style = _PLAIN) -> str:
    return tidy(" ".join(block.text for block in _blocks(node, style) if isinstance(block, Line)))


def _heading(node: Node) -> str:
    return _ICON.sub("", _words(node, _IN_HEADING))


def _structure(node: Node) -> list[Block] | None:
    """The blocks of an element that is more than running text."""
    if level := _level(node):
        return [Heading(level, text)] if (text := _heading(node)) else []
    if node.tag == "details":
        return _details(node)
    if node.tag == "dl":
        return list(_definitions(node))
    if node.tag == "pre":
        return [Line(text) for line in node.text().splitlines() if (text := tidy(line))]
    if node.tag == "tr" and not node.css_first(f"{_HEADINGS}, table, details, dl, p ~ p"):
        return _row(node)  # Any other table is there for layout.
    return None


def _level(node: Node) -> int | None:
    attributes = node.attributes
    if attributes.get("role") == "heading":
        return _LEVELS.get(f"h{attributes.get('aria-level')}", 2)
    if node.tag in _LEVELS:
        return _LEVELS[node.tag]
    return QUESTION if opens_a_panel(node) and not node.css_first(_HEADINGS) else None


def _details(node: Node) -> list[Block] | None:
    summary = next((child for child in node.iter() if child.tag == "summary"), None)
    if summary is None or not (heading := _heading(summary)):
        return None
    summary.remove()
    return [Fold((heading,), _blocks(node))]


def _definitions(node: Node) -> Iterator[Block]:
    terms: list[str] = []
    blocks: list[Block] = []
    for entry in _entries(node):
        if entry.tag != "dt":
            blocks += _blocks(entry) or [Line()]
            continue
        if blocks:
            yield from [Fold(tuple(terms), blocks)] if terms else blocks
            terms, blocks = [], []
        terms += filter(None, [_heading(entry)])
    yield from [Fold(tuple(terms), blocks)] if terms else blocks


def _entries(parent: Node) -> Iterator[Node]:
    """A term and its definition may be wrapped together."""
    for child in parent.iter():
        if child.is_element_node and not is_furniture(child, in_heading=False):
            wraps = child.tag not in ("dt", "dd") and child.css_first("dt, dd")
            yield from _entries(child) if wraps else [child]


def _row(node: Node) -> list[Block]:
    cells = [text for cell in node.iter() if cell.tag in ("td", "th") and (text := _words(cell))]
    if [cell.lower().removesuffix("s") for cell in cells] == ["question", "answer"]:
        return []
    if len(cells) == 2 and cells[0].endswith("?"):
        return [Line(" ".join(cells), bold=cells[0], marker="")]
    return [Line("; ".join(cells))]


def _emphasised(node: Node, style: _Style) -> _Style:
    rules = node.attributes.get("style") or ""
    bold = _BOLD.search(rules) or (node.tag in ("b", "strong") and not _NOT_BOLD.search(rules))
    return replace(style, bold=True) if bold else style


def _bare(address: str) -> str:
    return re.sub(r"^https?://(?:www\.)?|\W", "", address.lower())
