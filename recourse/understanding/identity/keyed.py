"""A name as it is keyed on a telephone, one press for each letter."""

from string import ascii_lowercase

from recourse.understanding.identity.likeness import name_words

_KEYS = str.maketrans(ascii_lowercase, "22233344455566677778889999")


def on_the_keypad(name: str) -> str:
    """Digits stay as they are, so a claim may be given in either form."""
    return name if name.isdecimal() else "".join(name_words(name)).translate(_KEYS)


def keyed_forms(first_name: str, last_name: str) -> set[str]:
    """With any middle names, and without."""
    givens = {first_name, *name_words(first_name)[:1]}
    return {on_the_keypad(f"{given} {last_name}") for given in givens}
