import pytest

from recourse.help.passage import Passage

WRAP, SHIP = "Do you gift wrap?", "Do you ship abroad?"
BOTH = {WRAP: "Yes, for £4.", SHIP: "Only to Canada."}


def test_headings_in_a_row_are_wordings_and_higher_ones_the_section(page):
    source = "# Help\n## Returns\nRead on.\n### How long?\n\n### By when?\n30 days.\n## Cards\nAsk."
    assert page(source).passages == [
        Passage(("Returns",), "Read on.", "Help"),
        Passage(("How long?", "By when?"), "30 days.", "Help > Returns"),
        Passage(("Cards",), "Ask.", "Help"),
    ]


@pytest.mark.parametrize(
    "entry",
    [
        "## {}\n{}\n",
        "##{}\n{}\n",
        "##\xa0**{}** ## \n\n    {}\n\n",
        "## {} {{#id}}\n{}\n\n[Back to top](#top)\n\n",
        '## <a name="x"></a>{}\n<!-- Ask Sam\n\nabout this. -->\n{}\n',
        "{}\n---\n{}\n\n",
        "## {}\n{}\n---\n",
        "**{}**\n\n{}\n\n",
        "__{}__\n{}\n",
        "**{}** {}\n",
        "- **{}** {}\n",
        "1. **{}**\n   {}\n",
        "Q: {}\nA: {}\n",
        "Q1. {}\n\nA1. {}\n\n",
        "Q: {} A: {}\n",
        "Question: {}\n{}\n\n",
        "**Q:** {}\n**A:** {}\n\n",
        "**Q: {}**\nA: {}\n\n",
        "### Q: {}\nA: {}\n",
        "<details>\n<summary><b>{}</b></summary>\n\n{}\n\n</details>\n",
        "<details open><summary>{}</summary>{}</details>",
    ],
)
@pytest.mark.parametrize("top", ["", "# How can we help?\n\n", "---\ntitle: Help\n---\n"])
def test_each_way_to_mark_a_question(answers, top, entry):
    assert answers(top + "".join(entry.format(*pair) for pair in BOTH.items())) == BOTH


def test_an_underlined_heading_needs_no_blank_line_above_it(answers):
    assert answers("".join("{}\n===\n{}\n".format(*pair) for pair in BOTH.items())) == BOTH


def test_a_table_of_questions_and_answers(answers):
    rows = "".join(f"| {question} | {answer} |\n" for question, answer in BOTH.items())
    assert answers(f"| Question | Answer |\n|---|---|\n{rows}") == BOTH


def test_bold_labels_divide_a_page_that_has_no_other_headings(page):
    source = (
        "**Orders**\n\n**Can I pay by cheque?**\n**No**\n\n"
        "**Gift wrap:**\nIt is $4.\n\n**Note:**\n\nAsk."
    )
    assert page(source).passages == [
        Passage(("Can I pay by cheque?",), "No", "Orders"),
        Passage(("Gift wrap",), "It is $4.\nNote:\nAsk."),
    ]


def test_bold_for_stress_divides_no_answer(answers):
    source = (
        "## How do I pay?\n**By card**\n\nOnline.\n\n**By post**\n\n**Never send cash.**\n"
        "## Repairs\nCheck first:\n- **Is it on?** Look at the light.\n\n**Thank you**"
    )
    assert answers(source) == {
        "How do I pay?": "By card\nOnline.\nBy post\nNever send cash.",
        "Repairs": "Check first:\nIs it on? Look at the light.\nThank you",
    }


def test_text_is_plain_with_a_line_for_each_paragraph_item_and_row(answers):
    source = """## Sending
Pack it *well*, and
tape it &amp; `seal` it. ![A box](box.png)

3. Print the [label](https://example.org/l?a=1&b=2 "Labels")
4. See [sizes](/sizes), <https://example.org> or [write](mailto:help@example.org)
   - Nested

> Within ~~60~~ 30 days.

| Size | Cost |
|---|---|
| Small | $3 |

```
1 Mill St
Leeds
```
"""
    assert answers(source)["Sending"].splitlines() == [
        "Pack it well, and tape it & seal it.",
        "3. Print the label (https://example.org/l?a=1&b=2)",
        "4. See sizes, https://example.org or write (help@example.org)",
        "Nested",
        "Within 30 days.",
        "Size; Cost",
        "Small; $3",
        "1 Mill St",
        "Leeds",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "{{ 7*7 }} and {{ a*b }} or {{ c*d }}",
        "{{ ''.__class__ }} {% x %} {name} {0.__doc__} %s",
        "<b>x</b> <script>alert(1)</script>",
        "<script>a*b*c</script>",
        '<img src="_x_" onerror="alert(1)"> <nav>menu</nav>',
        "Use the <details> tag, then </details>.",
        "A 2*3 or 4*5 frame",
        "A. Keep it",
    ],
)
def test_markup_stays_text(answers, text):
    assert answers(f"## Codes\n{text}\n") == {"Codes": text}


def test_an_escaped_tag_is_read_as_it_shows_and_only_once(answers):
    source = "## Tags\n&lt;script&gt;alert(1)&lt;/script&gt; &amp;lt;"
    assert answers(source) == {"Tags": "<script>alert(1)</script> &lt;"}


@pytest.mark.parametrize("content", ["![Chart](chart.png)", "- [Delivery](#delivery)", "***"])
def test_a_heading_over_no_words_is_not_a_wording_of_the_next(page, content):
    found = page(f"## Sizes\n\n{content}\n\n## Delivery\nTwo days.")
    assert found.passages == [Passage(("Delivery",), "Two days.")]
    assert found.notes == ['help.md: headings with no text are left out: "Sizes"']


def test_text_above_the_headings_goes_under_the_title_or_is_noted(page):
    body = "Welcome.\n\n## Delivery\nTwo days."
    assert page(f'+++\ntitle = "Orders: help"\n+++\n{body}').passages == [
        Passage(("Orders: help",), "Welcome."),
        Passage(("Delivery",), "Two days.", "Orders: help"),
    ]
    assert page(body).notes == ['help.md: text that is under no heading is left out: "Welcome."']


def test_dividers_around_the_first_answer_are_not_front_matter(answers):
    assert answers("---\n## Hours\nMonday: closed.\n---\n") == {"Hours": "Monday: closed."}
