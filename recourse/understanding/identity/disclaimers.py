"""Notices a caller who says that they are not the person whom we took them for."""

from functools import lru_cache

from recourse.understanding.identity.introductions import spoken_name
from recourse.understanding.identity.likeness import could_be_same_name, name_matches
from recourse.understanding.identity.names import name_at, pattern

_BEING = r"(?:i am|i'?m|this is|it'?s|it is|you(?:'re| are) (?:speaking|talking) (?:to|with))"
_REALLY = r"(?: (?:actually|really|just|only|now))?"
_KIN = (
    r"(?:ex[- ]?)?(?:husband|wife|partner|spouse|son|daughter|mother|mum|mom|father|dad|brother"
    r"|sister|grand\w+|boyfriend|girlfriend|friend|carer|caregiver|neighbou?r|assistant|lawyer"
    r"|solicitor|executor|colleague|roommate|flatmate|niece|nephew|cousin|aunt|uncle)\b"
)
_HOLDER = r"the (?:card ?holder|account ?holder|account owner|customer|same person)"
_SOMEBODY_ELSE = pattern(
    rf"\b(?:i am|i'?m|this is){_REALLY} (?:(?:her|his|their|{_HOLDER}'s) {_KIN}"
    rf"|(?:someone|somebody) else\b(?!'s)|a different (?:person|customer)|not{_REALLY} {_HOLDER})"
    rf"|\b(?:i am|i'?m){_REALLY} not{_REALLY} (?:her|him)\b"
    rf"|(?:^|[.!?,] )(?:her|his) {_KIN} (?:here|speaking)\b"
)
_DENYING = pattern(rf"\b(?:{_BEING}|my name(?:'s| is)){_REALLY}(?: not|n't){_REALLY} ")
_KIN_OF = pattern(rf"\b{_BEING}{_REALLY} (?P<name>[^\W\d]+(?: [^\W\d]+)?)'s {_KIN}")


@lru_cache(maxsize=512)
def claims_to_be_another(text: str, first_name: str, last_name: str) -> bool:
    """By another name, by denying this one, or as a relative or friend of its owner."""

    def is_theirs(name: str) -> bool:
        if " " in name:
            return name_matches(name, first_name, last_name)
        return could_be_same_name(name, f"{first_name} {last_name}")

    denied = [name_at(text, cue.end(), expected=True)[0] for cue in _DENYING.finditer(text)]
    denied += [kin["name"] for kin in _KIN_OF.finditer(text)]
    if _SOMEBODY_ELSE.search(text) or any(name and is_theirs(name) for name in denied):
        return True
    name = spoken_name(text)
    return name is not None and not is_theirs(name)
