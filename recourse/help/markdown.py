"""Reads Markdown into blocks, by way of HTML in which the page's own markup is escaped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from recourse.help.blocks import ANSWER_MARKER, QUESTION_MARKER, Document, tidy
from recourse.help.html import read_html

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?!(?i:q|question)\d*:)([\w-]+ *[:=].*?\n)(?:\1|\.\.\.) *(?:\n|\Z)",
    re.DOTALL,
)
_TITLE = re.compile(r"""^title *[:=] *(["']?)(.*?)\1 *$""", re.MULTILINE | re.IGNORECASE)
_UNSEEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<a (?:name|id)=[^<>]*></a>", re.DOTALL)
_CRAMPED_HEADING = re.compile(r"^(#{2,6}(?=[^\W\d])|#(?=[A-Z][a-z]+\b))", re.MULTILINE)
_HEADING_ID = re.compile(r" *\{: *#[\w-]+ *\}$| *\{#[\w-]+\}$")
_DETAILS = re.compile(
    r"<details\b[^<>]*>\s*<summary\b[^<>]*>(.{1,1000}?)</summary>", re.DOTALL | re.IGNORECASE
)
_DETAILS_END = re.compile("</details>", re.IGNORECASE)
_SUMMARY_STYLING = re.compile(r"</?(?:b|strong|i|em|h[1-6]|span|code)\b[^<>]*>", re.IGNORECASE)
# Markdown would take the stars and underscores in these for emphasis, and drop them.
_VERBATIM = re.compile(
    r"\{\{.{0,300}?\}\}|\{%.{0,300}?%\}|\{[\w.]+\}|(?<=\d)\*(?=\d)"
    r"|<(script|style)\b.{0,1000}?</\1>|<[a-z]+ [^<>]*>",
    re.DOTALL | re.IGNORECASE,
)
_BOLD_LINE = re.compile(r"(\*\*|__)(?:(?!\1).)+\1[:?]?")
_BOLD_QUESTION = re.compile(r"(\*\*|__)(?:(?!\1).)+\?\1")


def read_markdown(source: str) -> Document:
    source, title = re.sub(r"\r+\n?", "\n", source).replace("\xa0", " "), ""
    if front := _FRONT_MATTER.match(source):
        named = _TITLE.search(front[2])
        source, title = source[front.end() :], tidy(named[2]) if named else ""
    source = _CRAMPED_HEADING.sub(r"\1 ", _UNSEEN.sub("", source))
    source = _DETAILS.sub(lambda opening: f"\n\n{tidy(opening[0])}\n\n", source)
    return Document(title, read_html(_parser().render(source)).blocks)


@cache
def _parser() -> MarkdownIt:
    """An indented line on a help page is prose, not code."""
    parser = MarkdownIt("js-default").disable("code")
    parser.core.ruler.after("block", "headings", _mend_headings)
    parser.inline.ruler.before("newline", "own_line", _own_line)
    parser.inline.ruler.before("emphasis", "details", _details)
    parser.inline.ruler.before("emphasis", "verbatim", _verbatim)
    return parser


def _mend_headings(state: StateCore) -> None:
    hashed = any(token.markup.startswith("##") for token in state.tokens)
    mended: list[Token] = []
    tokens = iter(state.tokens)
    for token in tokens:
        if token.type == "heading_open":
            mended += _heading([token, next(tokens), next(tokens)], hashed)
        else:
            mended.append(token)
    state.tokens = mended


def _heading(tokens: Sequence[Token], hashed: bool) -> Iterator[Token]:
    """Markdown makes a heading of all the lines above `---`, even where a divider was meant."""
    opening, words, _ = tokens
    above, _, last = words.content.rpartition("\n")
    answer = last.endswith((".", "!")) or (hashed and not last.endswith("?"))
    if opening.markup == "-" and answer:
        yield from _paragraph(words.content)
        return
    if above:
        yield from _paragraph(above)
    words.content = _HEADING_ID.sub("", last)
    yield from tokens


def _paragraph(content: str) -> list[Token]:
    words = Token("inline", "", 0, content=content, children=[])
    return [Token("paragraph_open", "p", 1), words, Token("paragraph_close", "p", -1)]


def _own_line(state: StateInline, silent: bool) -> bool:
    """A paragraph's lines are joined, except around what may be a heading."""
    source, at = state.src, state.pos
    if source[at] != "\n":
        return False
    end = source.find("\n", at + 1)
    before = source[source.rfind("\n", 0, at) + 1 : at].strip()
    after = source[at + 1 : end if end > 0 else None].strip()
    marked = QUESTION_MARKER.match(after.lstrip("*_")) or ANSWER_MARKER.match(after.lstrip("*_"))
    asked = QUESTION_MARKER.match(before.lstrip("*_")) and before.endswith("?")
    bold = _BOLD_LINE.fullmatch(before) or _BOLD_LINE.fullmatch(after)
    if not (marked or asked or (bold and not after[:1].islower()) or _BOLD_QUESTION.match(after)):
        return False
    if not silent:
        state.push("hardbreak", "br", 0)
    state.pos += 1
    return True


def _details(state: StateInline, silent: bool) -> bool:
    """The one piece of HTML that is structure here, since Markdown has no accordion of its own."""
    unclosed = state.env.get("details", 0)
    if match := _DETAILS.match(state.src, state.pos, state.posMax):
        summary = state.md.renderInline(_SUMMARY_STYLING.sub("", match[1]))
        html, unclosed = f"<details><summary>{summary}</summary>", unclosed + 1
    elif unclosed and (match := _DETAILS_END.match(state.src, state.pos, state.posMax)):
        html, unclosed = "</details>", unclosed - 1
    else:
        return False
    if not silent:
        state.env["details"] = unclosed
        state.push("html_inline", "", 0).content = html
    state.pos = match.end()
    return True


def _verbatim(state: StateInline, silent: bool) -> bool:
    if not (match := _VERBATIM.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True
