"""Tells a web page's content from its menus, banners and controls."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborNode as Node

_TAGS = {
    *("nav", "footer", "dialog", "search", "script", "style", "template", "noscript", "svg"),
    *("select", "textarea"),
    *("del", "s", "strike"),  # Without its line, what was struck out would read as true.
}
_ROLES = {
    *("navigation", "banner", "contentinfo", "complementary", "search"),
    *("dialog", "alertdialog", "menu", "menubar"),
}
_SECTIONS = {"main", "article", "section", "details"}
_COOKIE_BANNER = re.compile(
    r"cookies?[-_ ]?(?:banner|consent|notice|bar|popup)|consent[-_ ]?banner|onetrust|cookiebot",
    re.IGNORECASE,
)
_TOGGLES = ("aria-expanded", "aria-controls")


def is_furniture(node: Node, in_heading: bool) -> bool:
    """What is merely hidden is content, since a closed accordion hides its answers."""
    tag, attributes = node.tag, node.attributes
    if tag in _TAGS or attributes.get("role") in _ROLES:
        return True
    if tag in ("header", "aside"):
        return not (in_heading or _in_a_section(node) or _asks(node))
    if tag in ("button", "label"):
        return not (in_heading or opens_a_panel(node))
    if tag in ("span", "i") and attributes.get("aria-hidden") == "true":
        return True
    names = " ".join(attributes.get(name) or "" for name in ("id", "class", "aria-label"))
    return bool(_COOKIE_BANNER.search(names)) and not node.css_first("h1, article")


def opens_a_panel(node: Node) -> bool:
    """Whether this is an accordion's question."""
    attributes = node.attributes
    classes = (attributes.get("class") or "").lower()
    if node.tag in ("button", "a") or attributes.get("role") == "button":
        toggles = any(name in attributes for name in _TOGGLES) or "accordion" in classes
        if toggles and "aria-haspopup" not in attributes and attributes.get("role") != "tab":
            return True
    if node.tag in ("button", "label"):
        return _asks(node)
    return "question" in classes and _asks(node) and not _has_paragraphs(node)


def _has_paragraphs(node: Node) -> bool:
    """Then it wraps questions and their answers, and is no question itself."""
    return sum(part != node and bool(part.text().strip()) for part in node.css("p, div, li")) > 1


def _asks(node: Node) -> bool:
    return re.search(r"\?\W{0,200}$", node.text()) is not None


def _in_a_section(node: Node) -> bool:
    """There, a header holds the article's title and an aside a remark, and neither the site's."""
    while parent := node.parent:
        if parent.is_element_node and (
            parent.tag in _SECTIONS or parent.attributes.get("role") == "main"
        ):
            return True
        node = parent
    return False
