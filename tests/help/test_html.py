import pytest

from recourse.help.passage import Passage

BOTH = {"Do you gift wrap?": "Yes, for £4.", "Do you ship abroad?": "Only to Canada."}
SITE = """<!doctype html><html><head><title>Help | Acme</title><style>p {color: red}</style></head>
<body class="cookie-consent-open"><form>
<header><h1>Acme</h1><p>Sale now on</p></header><nav><h2>Menu</h2><a href="/">Home</a></nav>
<button aria-expanded="false" aria-haspopup="true">Account</button>
<div><h1>How can we help?</h1>%s</div>
<script>document.write("<h2>Hello</h2>")</script><noscript>Turn scripts on</noscript>
<!-- a remark --><button>Share</button><aside><h2>Offers</h2>Buy more</aside>
<div role="dialog"><h2>Privacy</h2>We use cookies</div><div id="cookie-banner">Accept all</div>
<div role="contentinfo">Acme Ltd</div><footer><h2>About</h2>Since 1990</footer>
</form></body></html>"""


@pytest.mark.parametrize(
    ("around", "entry"),
    [
        ("{}", "<H2>{}</H2><P>{}"),
        ("{}", '<h2>{}<a class="headerlink" href="#q">¶</a></h2>{}<p><a href="#top">Top</a></p>'),
        ("{}", '<h2><a href="#q" data-toggle="collapse">{}</a></h2><div hidden>{}</div>'),
        ("{}", '<h3><button>{}<span aria-hidden="true">add</span></button></h3><div>{}</div>'),
        ("{}", '<button aria-expanded="false"><h3>{}</h3></button><p aria-hidden="true">{}</p>'),
        ("{}", '<button class="accordion">{} <span>+</span></button><div>{}</div>'),
        ("{}", '<input type="checkbox"><label>{}</label><div>{}</div>'),
        ("{}", '<div class="faq-question">{}</div><div class="faq-answer">{}</div>'),
        ("{}", '<div role="heading" aria-level="3">{}</div>{}'),
        ("{}", "<details><summary><h3>{}</h3><svg><title>Open</title></svg></summary>{}</details>"),
        ("{}", "<article><header><h2>{}</h2></header><p>{}</p></article>"),
        ("{}", "<p><strong>{}</strong><br>\n{}</p>"),
        ("{}", "<p>Q: {}</p><p>A: {}</p>"),
        ("<dl>{}</dl>", "<dt>{}<dd>{}"),
        ("<dl>{}</dl>", "<div><dt><button>{}</button></dt><dd><p>{}</p></dd></div>"),
        ("<ol>{}</ol>", "<li><h3>{}</h3><p>{}</p></li>"),
        ("<table><tr><td>{}</table>", "<h2>{}</h2><p>{}</p>"),
        ('<b style="font-weight:normal">{}</b>', '<p><span style="font-weight:700">{}</span><p>{}'),
    ],
)
def test_each_way_to_mark_a_question_within_a_site(answers, around, entry):
    content = around.format("".join(entry.format(*pair) for pair in BOTH.items()))
    assert answers(SITE % content, "help.html") == BOTH


def test_only_main_is_read_where_there_is_one(answers):
    source = (
        "<h2>Offer</h2>Buy<main><h2 id=cookies>Cookies</h2>Two.<aside>No ads.</aside></main>Bye"
    )
    assert answers(source, "help.htm") == {"Cookies": "Two.\nNo ads."}


def test_an_accordion_nests_and_ends(page):
    source = """<h1>Help</h1><details><summary>Returns</summary>
    <details><summary>How long?</summary>30 days.</details>
    <details><summary>Where?</summary><h1>By post</h1>Any office.</details></details>Ring us."""
    assert page(source, "help.html").passages == [
        Passage(("Help",), "Ring us."),
        Passage(("How long?",), "30 days.", "Help > Returns"),
        Passage(("By post",), "Any office.", "Help > Returns > Where?"),
    ]


def test_terms_are_wordings_unless_they_are_part_of_an_answer(page):
    terms = "<dl><dt>Phone<dt>Text<dd>555 0100<dt>Post<dd>1 Mill St</dl>"
    assert page(terms, "help.html").passages[0] == Passage(("Phone", "Text"), "555 0100")
    assert page(f"<h2>How do I reach you?</h2>{terms}", "help.html").passages == [
        Passage(("How do I reach you?",), "Phone\nText\n555 0100\nPost\n1 Mill St")
    ]


def test_text_is_plain_and_markup_in_it_stays_text(answers):
    source = """<h2>Caf&eacute;</h2><p>Un<b>wrap</b>&nbsp;it,
      then <a href="https://example.org/a">book</a> <img alt="logo">or <a href="b.html">ask</a>.
    <ol><li><p>One</p><li>Two<ul><li>More</ul></ol>
    <table><tr><th>Size<th>Cost<tr><td><p>Small</p><td>&pound;3</table>
    <p>&lt;script&gt;alert(1)&lt;/script&gt; {{ 7*7 }} {% x %} {name} **x**"""
    assert answers(source, "help.html")["Café"].splitlines() == [
        "Unwrap it, then book (https://example.org/a) or ask.",
        "1. One",
        "2. Two",
        "More",
        "Size; Cost",
        "Small; £3",
        "<script>alert(1)</script> {{ 7*7 }} {% x %} {name} **x**",
    ]


def test_a_web_page_under_a_markdown_name_is_read_as_one(answers):
    assert answers("<!DOCTYPE html><h2>Hours</h2>Nine to five.") == {"Hours": "Nine to five."}
