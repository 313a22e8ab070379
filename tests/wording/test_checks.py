import re

import pytest

from recourse.engine.domain import Domain
from recourse.project import PROJECT_ROOT
from recourse.wording.checks import fault_in

DOMAIN = Domain.load(PROJECT_ROOT / "domain").texts
# Of our own making, so that the cases below do not change with the real sentences.
OURS = {
    "utter_greet": "This is {{ about.brands | join(' and ') }}.",
    "utter_filed": "It is {{ about.reference }}{% if about.urgent %}, and urgent{% endif %}."
    "{% if about.subject %} It is for {{ about.subject }}.{% endif %}",
    "utter_filed_again": "As I said.",
    "utter_more": "There {{ 'is one' if about.count == 1 else 'are ' ~ about.count }} more.",
    "utter_items": "{% for item in about.goods %}{{ item.name }} is {{ item.price }}. {% endfor %}",
    "utter_locked_out": "Locked.{% if about.emergency_number %} Call {{ about.emergency_number }}."
    "{% endif %}",
    "utter_ask_proof": "What is your date of birth?",
    "utter_confirm_claim": "{% set shown = claim.shown %}That is {{ claim.subject }}."
    "{% if shown.fee %} It costs {{ shown.fee }}.{% endif %}{% if shown.twin %} It is the second."
    "{% endif %} Shall I file it as {{ {'lost': 'lost', 'late': 'late'}[shown.reason] }}?",
    "utter_confirm_return": "That is {% if wish.bought > wish.quantity %}{{ wish.quantity }} of"
    " {{ wish.bought }}{% elif wish.bought > 1 %}all {{ wish.bought }}{% else %}it{% endif %}."
    " Shall I request this {{ wish.resolution }}?",
}
CLAIM = OURS["utter_confirm_claim"]


def fault(name, text, ours=OURS, lines=("bank", "shop")):
    return fault_in(name, text, ours, lines)


@pytest.mark.parametrize("name", DOMAIN)
def test_each_of_our_sentences_can_be_reworded(name):
    assert fault(name, f"Well. {DOMAIN[name]}", DOMAIN) is None


def test_no_value_can_be_left_out_of_any_of_our_sentences():
    tried = 0
    for name, text in DOMAIN.items():
        for said in re.finditer(r"\{\{ \w+\.([\w.]+) \}\}", text):
            # A code may be told by the words that it chooses, without being said itself.
            chooses = f"{said[1]} == '" in text or f"{said[1]}, '" in text
            if said[1] not in ("index", "first_name") and not chooses:
                tried += 1
                without = text.replace(said[0], "it")
                assert said[1] in (fault(name, without, DOMAIN) or ""), (name, said[0])
    assert tried > 50


def test_no_branch_can_be_left_out_of_any_of_our_read_backs():
    tried = 0
    for name in (name for name in DOMAIN if name.startswith("utter_confirm_")):
        for test in re.finditer(r"\{%-? (?:el)?if (.+?) -?%\}", text := DOMAIN[name]):
            tried += 1
            never = text[: test.start(1)] + "false" + text[test.end(1) :]
            assert (fault(name, never, DOMAIN) or "").startswith(("it drops", "it does not say")), (
                name,
                test[1],
            )
    assert tried > 10


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("utter_greet", "Hi, you've reached Acme {UK}: 100% here, ${HOME} {#1}."),
        ("utter_filed", "{{ about['reference'] }} covers {{ about.subject or 'it' }}."),
        ("utter_filed_again", "Once more: {{ about.reference }}."),
        ("utter_more", "{{ about.count }} other{{ 's' if about.count > 1 }}.\nJust ask."),
        ("utter_items", "{% for i in about.goods %}{{ i.price }}: {{ i.name }}{% endfor %}"),
        ("utter_ask_proof", "And when were you born?"),
        (
            "utter_confirm_claim",
            "{% set why = {'lost': 'gone', 'late': 'slow'} %}{{ claim.subject }} is"
            " {{ why[claim.shown.reason] }}{{ ', again' if claim.shown.twin }}, for"
            " {{ claim.shown.fee or 'nothing' }}. Want me to report it?",
        ),
        (
            "utter_confirm_return",
            "{% if wish.bought > 1 %}{{ wish.quantity }} out of {{ wish.bought }}. {% endif %}"
            "OK to {{ 'swap' if wish.resolution == 'exchange' else wish.resolution }}?",
        ),
    ],
)
def test_a_rewording_that_keeps_what_is_needed_passes(name, text):
    assert fault(name, text) is None


@pytest.mark.parametrize(
    ("name", "text", "told"),
    [
        ("utter_greet", "Hi {{ name }}.", "not given name; it has about.brands"),
        ("utter_greet", "Hi {{ about.brand }}.", "not given about.brand;"),
        ("utter_greet", "{% if false %}{{ bank_identity }}{% endif %}Hi.", "not given bank_id"),
        ("utter_greet", "Hi {{ about.brands }}.", "about.brands is a list"),
        ("utter_greet", "Hi {{ about }}.", "about is a group of values"),
        ("utter_greet", "Hi {% if about %}", "Jinja is broken: Unexpected end"),
        ("utter_greet", "{{ about.brands | join(‘, ’) }}", "quotes must be straight"),
        ("utter_greet", "{{ '' }}", "says nothing at all"),
        ("utter_greet", "a" * 4001, "may have 4000"),
        ("utter_greet", "{{" + "(" * 900 + "1" + ")" * 900 + "}}", "nested too deeply"),
        ("utter_filed", "It is {about.reference}.", "drops about.reference"),
        ("utter_filed", "{{ about.reference | join }}", "treats about.reference as a list"),
        ("utter_filed", "{{ about.reference | lower }}", "uses `lower`"),
        (
            "utter_filed",
            "{{ about.reference }}, {{ about.subject }}",
            "subject, which may be empty",
        ),
        ("utter_filed", OURS["utter_filed"] + "{{ about.urgent }}", "urgent, which is only for"),
        (
            "utter_filed",
            "{{ about.subject or 'It' }}{% if about.urgent %} {{ about.reference }}{% endif %}",
            "drops about.reference, which the caller needs, when about.urgent is empty",
        ),
        ("utter_items", "{% for i in about.goods %}{{ i.name }}{% endfor %}", "goods.price"),
        (
            "utter_items",
            OURS["utter_items"].replace("goods", "goods[:3]"),
            "when about.goods has 20 members",
        ),
        ("utter_locked_out", "Locked.", "drops about.emergency_number"),
        ("utter_ask_proof", "And your big day?", 'must keep "date of birth"'),
        ("utter_ask_proof", "Your date of birth?\nThanks.", "its last line must keep"),
        ("utter_confirm_claim", CLAIM.replace("{{ shown.fee }}", "a fee"), "drops claim.shown.fee"),
        ("utter_confirm_claim", CLAIM.replace(" It is the second.", ""), "drops claim.shown.twin"),
        (
            "utter_confirm_claim",
            CLAIM.replace(": 'late'", ": 'lost'"),
            "the same when claim.shown.reason is 'late' as when claim.shown.reason is 'lost'",
        ),
        ("utter_confirm_claim", CLAIM.replace(", 'late': 'late'", ""), "late is not always there"),
        (
            "utter_confirm_claim",
            CLAIM.replace("{{ claim.subject }}", "{# {{ claim.subject }} #}"),
            "drops claim.subject",
        ),
        ("utter_confirm_claim", CLAIM.replace(" Shall", "\nShall"), "must be on one line"),
        ("utter_confirm_claim", CLAIM + "{{ ' Say yes.' if shown.twin }}", "end in its question"),
        ("utter_confirm_claim", CLAIM.replace("Shall I file", "Do you see"), 'it needs "file"'),
        (
            "utter_confirm_return",
            "{{ wish.quantity if wish.quantity > 2 else 'Some' }} of {{ wish.bought }}."
            " Shall I {{ wish.resolution }}?",
            "drops wish.quantity",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_rewording_that_does_not_is_refused(name, text, told):
    assert told in fault(name, text)


@pytest.mark.parametrize(
    "reach",
    [
        "{{ ''.__class__ }}",
        "{{ about.__class__ }}",
        "{{ cycler.__init__.__globals__ }}",
        "{{ self }}",
        "{{ about | attr('__class__') }}",
        "{{ {'a': 1}['__cl' ~ 'ass__'] }}",
        "{{ '{0.__class__}'.format(about) }}",
        "{{ about.brands | join(attribute='__class__') }}",
        "{{ about.brands | join('', '__class__') }}",
        "{{ about.brands.pop() }}",
        "{% for b in about.brands %}{{ loop.__init__ }}{% endfor %}",
        "{% for b in about.brands %}{% set other = loop %}{% endfor %}",
        "{% set key = '__class__' %}{% if false %}{% set key = about.brands %}{% endif %}",
        "{% include 'secrets.json' %}",
        "{% macro m() %}{% endmacro %}",
        "{{ 'a' * 9 ** 9 }}",
    ],
)
def test_python_is_out_of_reach_even_in_a_branch_that_no_sample_takes(reach):
    told = fault("utter_greet", "Hi.{% if false %}" + reach + "{% endif %}")
    assert re.match("it (is not given|uses) ", told)


def test_a_shop_need_not_keep_a_banks_emergency_number():
    assert fault("utter_locked_out", "Locked.", lines=("shop",)) is None
