"""The parts of a yes that are data: classes of words, and the lines of the `yes` examples."""

import re
from functools import cache
from pathlib import Path

from charset_normalizer import from_path

from recourse.project import PROJECT_ROOT
from recourse.understanding.agreement import vocabulary
from recourse.understanding.agreement.line import spell
from recourse.understanding.agreement.notation import anywhere
from recourse.understanding.learning.examples import EXAMPLES
from recourse.understanding.values.normal import normalise
from recourse.understanding.values.vocabulary import words

_CLASSES = PROJECT_ROOT / "data" / "names" / "agreement.txt"


@cache
def word_class(name: str) -> str:
    """The grammar of one class. A longer phrase is tried before a shorter."""
    rows = (line.partition(" = ") for line in _CLASSES.read_text(encoding="utf-8").splitlines())
    phrases = [phrase for of, _, row in rows if of == name for phrase in row.split(",")]
    return f"({'|'.join(sorted(phrases, key=len, reverse=True))})"


def bare_words(line: str) -> tuple[str, ...]:
    """Less the pauses, since speech recognition puts them anywhere."""
    return tuple(word for word in line.split() if word != ",")


@cache
def example_yeses(own: Path | None) -> frozenset[tuple[str, ...]]:
    """Our lines and a team's `own`, less those that would not agree to every read-back."""
    paths = [
        path
        for folder in filter(None, (EXAMPLES, own))
        for path in (*folder.glob("yes.*"), *folder.glob("yes/**/*"))
        if path.suffix.lower() == ".txt" and not path.name.startswith((".", "~"))
    ]
    texts = (line.partition("|")[0] for path in paths for line in _read(path).splitlines())
    lines = (spell(normalise(text)).text for text in texts if not text.lstrip().startswith("#"))
    return frozenset(bare_words(line) for line in lines if line and not _particular().search(line))


def _read(path: Path) -> str:
    """A file that is not text is reported when the reader learns from it."""
    return str(
        from_path(path, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best() or ""
    )


@cache
def _particular() -> re.Pattern[str]:
    talks = vocabulary.TALK.values()
    barred = vocabulary.NEVER.union(
        words(vocabulary.DOUBTS), *(talk.verbs | talk.nouns | talk.opposed for talk in talks)
    )
    grammars = [
        *(word.replace("_", " ") for word in sorted(barred)),
        *(grammar for talk in talks for grammar in (talk.orders, talk.grounds, talk.things)),
        vocabulary.SENDING,
        word_class("particular"),
        r"/\S*[\d?]/",
    ]
    return anywhere("|".join(grammars))
