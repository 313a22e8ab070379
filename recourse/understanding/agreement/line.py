"""An answer in the one spelling that the grammars are written for.

Words are lower case, contractions are spelled out, and each word is followed by one space.
Every pause is the word ",", and a question mark is the word "?".
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from recourse.understanding.values.normal import fold
from recourse.understanding.values.vocabulary import words

NAME = "<name>"

_TOKEN = re.compile(r"[$£€₹]?\d+(?:[.,]\d+)*\w*|\w+(?:['’ʼ`]\w+)?|(?<=\w)-(?=\w)|\S|\n")
_PAUSES = frozenset(",.!;:…—–-()\n")
_QUOTES = frozenset("\"'“”‘’«»")
_UNMARKED = words(
    "don't didn't doesn't isn't wasn't aren't haven't hasn't wouldn't couldn't shouldn't can't "
    "won't that's it's i'm i've you're what's let's that'd that'll"
)
_APOSTROPHES = {word.replace("'", ""): word for word in _UNMARKED}
_IRREGULAR = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "ain't": "is not",
    "let's": "let us",
    "ma'am": "madam",
    "gonna": "going to",
    "wanna": "want to",
    "gotta": "have to",
    "pls": "please",
    "plz": "please",
    "thx": "thanks",
    "u": "you",
    "&": "and",
    "%": "percent",
}
_ENDINGS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
_TAKES_IS = words("that it this what there here where when how who he she everything answer")
# A slip of the keys is put right only where no other word could have been meant.
_SPELLINGS = re.compile(
    r"(?P<yes>y+e+s*|yse|yeas|ye+a+h*|ye+h|ya+h?|y[eu]+a?p+|yessir|aye|ayu[hp])"
    r"|(?P<ok>o+k+(?:a+y+|ey|ie)?|kk?)|(?P<no>no+|no+pe+|na+[hw]|nay)"
    r"|(?P<um>u+[hm]+|e+r+m*|a+h+|o+h+)|(?P<please>plea+s+e+|pleas|plese)"
)


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    # Where in the original each word of `text` came from, by the word's own offset.
    origins: dict[int, int]


def spell(original: str, names: Iterable[str] = ()) -> Line:
    tokens = _tokens(original)
    for name in sorted(names, key=len, reverse=True):
        tokens = _masked(tokens, [word for word, _ in _tokens(name)])
    text, origins = "", {}
    for word, origin in tokens:
        origins[len(text)] = origin
        text += word + " "
    return Line(text, origins)


def _tokens(original: str) -> list[tuple[str, int]]:
    tokens: list[tuple[str, int]] = []
    for match in _TOKEN.finditer(original):
        inside_word = match[0] == "-" and original[match.end() : match.end() + 1].isalnum()
        # A quotation mark that opens the line is kept, so that a quoted yes fits no grammar.
        if (match[0] in _QUOTES and tokens) or (inside_word and tokens):
            continue
        if match[0] not in _PAUSES:
            tokens += [(word, match.start()) for word in _spelled(fold(match[0])).split()]
        elif tokens and tokens[-1][0] != ",":
            tokens.append((",", match.start()))
    return tokens


def _spelled(word: str) -> str:
    word = _APOSTROPHES.get(word, word)
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("'s") and word[:-2] in _TAKES_IS:
        return f"{word[:-2]} is"
    for ending, meaning in _ENDINGS.items():
        if word.endswith(ending):
            return f"{word.removesuffix(ending)} {meaning}"
    match = _SPELLINGS.fullmatch(word)
    return match.lastgroup or word if match else word


def _masked(tokens: list[tuple[str, int]], name: list[str]) -> list[tuple[str, int]]:
    said = [word for word, _ in tokens]
    # A shop called just "Yes" or "OK" must not make it impossible to answer.
    first = 1 if name in (["yes"], ["ok"], ["no"]) else 0
    for i in reversed(range(first, len(tokens)) if name else ()):
        if said[i : i + len(name)] == name and not (first and said[i - 1] == ","):
            tokens = [*tokens[:i], (NAME, tokens[i][1]), *tokens[i + len(name) :]]
            said[i : i + len(name)] = [NAME]
    return tokens
