"""Finds the files of a help page, in a book or by themselves."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from recourse.errors import HelpPageError

HTML, MARKDOWN = {".html", ".htm"}, {".md", ".markdown"}
_DOCUMENTS = {".txt", ".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages", ".mht", ".mhtml"}
_ASSETS = {
    *(".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".ico", ".mp4"),
    *(".css", ".js", ".woff", ".woff2", ".ttf"),
}
_LITTER = {"thumbs.db", "desktop.ini", "__macosx"}


@dataclass(frozen=True)
class HelpFiles:
    """`root` is the one file, or the folder that holds them all."""

    root: Path
    pages: Sequence[Path]
    passed_over: Sequence[Path] = ()

    @property
    def in_a_folder(self) -> bool:
        return self.root not in self.pages

    def name(self, file: Path) -> str:
        return file.relative_to(self.root.parent).as_posix()


def find(path: Path, *, has_tables: bool) -> HelpFiles:
    """What `recourse import` takes for the help page at `path`. It may have no pages."""
    try:
        if path.is_dir():
            folder = Path(os.path.abspath(path))  # noqa: PTH100  (a link keeps its own name)
            return _in_book(folder) if has_tables else _without_tables(folder)
    except OSError as error:
        raise HelpPageError(f"cannot read {error.filename}: {error.strerror}") from None
    if _is_called_help(path) and path.suffix.lower() in _DOCUMENTS:
        raise HelpPageError(f"{path.name}: save the help page as Markdown (.md) or HTML (.html)")
    return HelpFiles(path, [path] if _is_page(path) else [])


def _in_book(book: Path) -> HelpFiles:
    entries = [entry for entry in sorted(book.iterdir()) if not _is_ignored(entry.name)]
    called = [entry for entry in entries if entry.stem.lower() == "help"]
    found = [HelpFiles(entry, [entry]) for entry in called if _is_page(entry)]
    folders = [_in_folder(entry) for entry in called if entry.is_dir() and not _is_page(entry)]
    found += [folder for folder in folders if folder.pages]
    if len(found) > 1:
        names = " and ".join(each.root.name for each in found)
        raise HelpPageError(f"{names} are each a help page: remove one, or put all in help/")
    if folders and not found:
        raise HelpPageError(f"{folders[0].root} holds no Markdown or HTML page")
    page = found[0] if found else HelpFiles(book / "help", [])
    others = [
        entry
        for entry in entries
        if entry != page.root and not _is_readme(entry)
        if _is_page(entry) or (_is_called_help(entry) and entry.suffix.lower() in _DOCUMENTS)
    ]
    return HelpFiles(page.root, page.pages, [*page.passed_over, *others])


def _without_tables(folder: Path) -> HelpFiles:
    """Customers are told these words, so the notes of some mixed folder must not pass for them."""
    found = _in_folder(folder)
    foreign = [f for f in found.passed_over if not _is_page(f) and f.suffix.lower() != ".pdf"]
    if folder.name.lower() != "help" and foreign:
        named = _in_book(folder)
        if found.pages and not named.pages:
            raise HelpPageError(
                f"{folder} holds no tables, and not only pages: it has {found.name(foreign[0])}."
                " Name one page, or put the pages in a folder called help"
            )
        return named
    if [page.stem.lower() for page in found.pages] == ["help"] and found.pages[0].parent == folder:
        return _in_book(folder)
    return found


def _in_folder(folder: Path) -> HelpFiles:
    files = [file for file in _walk(folder) if file.suffix.lower() not in _ASSETS]
    pages = [f for f in files if _is_page(f) and not (_is_readme(f) and f.parent == folder)]
    return HelpFiles(folder, pages, sorted(set(files) - set(pages)))


def _walk(folder: Path) -> Iterator[Path]:
    for entry in sorted(folder.iterdir()):
        if _is_ignored(entry.name):
            continue
        if not entry.is_dir() or entry.is_symlink():  # A link could lead round in a circle.
            yield entry
        elif not entry.name.lower().endswith("_files"):
            yield from _walk(entry)


def _is_ignored(name: str) -> bool:
    return name.startswith((".", "~$")) or name.endswith("~") or name.lower() in _LITTER


def _is_page(file: Path) -> bool:
    return file.suffix.lower() in HTML | MARKDOWN


def _is_readme(file: Path) -> bool:
    return file.stem.lower() == "readme"


def _is_called_help(file: Path) -> bool:
    """Notepad saves help.md as help.md.txt."""
    return file.name.lower().startswith("help.")
