import pytest

from recourse.understanding.values import find_contact, order_numbers, postcodes, spelled_codes
from recourse.understanding.values.codes import MAX_CANDIDATES, ticket_numbers


@pytest.mark.parametrize(
    "text",
    [
        "KT-88402",
        "kt88402",
        "the red hat KT-88402",
        "size M KT-88402",
        "kt 88402",
        "#KT-8840-2",
        "K.T. 88402.",
        "K T double eight four oh two",
        "kilo tango eight eight four zero two",
        "K for king, T as in tiger, dash 884 02",
        "K, T, eight, eight, four, zero, two",
        "KT eighty-eight four oh two",
        "it is KT-88402 I think",
        "I got a KT-88402 a week back",
        "KT-88420, sorry, KT-88402",
    ],
)
def test_a_code_is_the_same_however_it_is_given(text):
    assert spelled_codes(text) == ["KT88402"]
    assert order_numbers(text) == ["KT88402"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("N B D S K 3 7 4 0 D 8 A 2", "NBDSK3740D8A2"),
        ("W S, R M A, four six eight two, eight three one B", "WSRMA4682831B"),
        ("n b d s p seven b four a one f zero a please", "NBDSP7B4A1F0A"),
        ("nb dsp ac4c 09d3", "NBDSPAC4C09D3"),
        ("NB BLK 20 CAD 115", "NBBLK20CAD115"),
        ("NB-DSK-ABCDEFAB", "NBDSKABCDEFAB"),
        ("WS-RMA-12345678", "WSRMA12345678"),
        ("it ends with 0 3 2 9 D C C D", "0329DCCD"),
    ],
)
def test_a_reference_is_read_whole_and_is_no_order_number(text, code):
    assert (spelled_codes(text), order_numbers(text)) == ([code], [])


def test_a_case_services_own_reference_is_read_whole():
    assert spelled_codes("my reference is C S 2 0 2 6 0 1 A B 7") == ["CS202601AB7"]
    assert spelled_codes("N B D S P 1 2 3 4 5 6 7 8 9 0") == ["NBDSP1234567890"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("N B D S K 0 B F 9 6 2 8 F", ["0BF9628F"]),
        ("ticket number 3 7 4 0 D 8 A 2", ["3740D8A2"]),
        ("ws-rdk-3740d8a2, 07700 900123", ["3740D8A2"]),
        ("NB-DSK-3740D8A2, sorry, NB-DSK-3740D8A3", ["3740D8A3"]),
        ("NB-DSP-3740D8A2, or else 3740D8A2", []),
    ],
)
def test_a_ticket_is_known_by_its_prefix_or_by_being_called_one(text, found):
    assert ticket_numbers(text) == found


def test_money_dates_and_words_are_not_codes():
    assert spelled_codes("I paid Rs 4500 or $300 on 3 May 2025 at a hotel") == []


def test_bare_digits_need_a_cue_or_a_question():
    assert order_numbers("5521908") == postcodes("60614") == []
    assert order_numbers("5521908", asked=True) == ["5521908"]
    assert order_numbers("my order number is 552 1908") == ["5521908"]
    assert postcodes("oh two one three nine", asked=True) == ["02139"]
    assert postcodes("echo charlie one alpha, one bravo bravo", asked=True) == ["EC1A1BB"]
    assert postcodes("zip code: 60614-2210") == ["606142210", "60614"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("I live at EC1A 4HD", "EC1A4HD"),
        ("m1 1ae", "M11AE"),
        ("n1 2nd", "N12ND"),
        ("b33 8my", "B338MY"),
        ("S W one A two A A", "SW1A2AA"),
        ("K1A 0B1", "K1A0B1"),
        ("postcode is 1012 AB", "1012AB"),
        ("my pin code is 560 034", "560034"),
    ],
)
def test_postcodes_come_in_many_shapes(text, code):
    assert postcodes(text) == [code]
    assert order_numbers(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "order KT-88402 and the zip is 60614",
        "postcode 60614, order KT-88402",
        "KT-88402, 60614",
        "KT88402 60614",
        "60614 KT-88402",
        "K T eight eight four zero two, six zero six one four",
        "K T eight eight four zero two six zero six one four",
    ],
)
def test_one_line_may_hold_an_order_and_a_postcode(text):
    assert "KT88402" in order_numbers(text, asked=True)[:2]
    assert postcodes(text, asked=True) == ["60614"]


def test_a_line_yields_only_a_few_guesses():
    guesses = " or ".join(str(code) for code in range(60600, 60650))
    assert len(postcodes(guesses, asked=True)) == MAX_CANDIDATES


@pytest.mark.parametrize(
    ("text", "contact"),
    [
        ("Write to Ada.Obi+shop@Example.co.uk.", "ada.obi+shop@example.co.uk"),
        ("it's ada dot obi at example dot com", "ada.obi@example.com"),
        ("reach me at ada underscore obi eighty four at example dot org", "ada_obi84@example.org"),
        ("a d a at example dot com", "ada@example.com"),
        ("+44 7700 900123", "+447700900123"),
        ("call (312) 555-0188 please", "3125550188"),
        ("oh double seven double oh nine double oh one two three", "07700900123"),
        ("312 555 0188, sorry, 312 555 0189", "3125550189"),
        ("I shopped at example.com", None),
        ("order 5521908 on 03-02-2026 for 1,250,000", None),
    ],
)
def test_a_contact_is_an_email_address_or_a_phone_number(text, contact):
    assert find_contact(text) == contact


def test_a_contracted_is_leads_from_a_cue_to_its_code():
    assert postcodes("the zip code's 30301") == ["30301"]
