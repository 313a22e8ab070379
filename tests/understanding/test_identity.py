import pytest

from recourse.understanding.identity import (
    could_be_same_name,
    name_matches,
    spoken_name,
    without_identity,
)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("I'm Adaeze Okafor and my card was used", "Adaeze Okafor"),
        ("hi this is adaeze okafor someone used my card", "adaeze okafor"),
        ("My name is Dr. José de la Cruz.", "José de la Cruz"),
        ("my name's siobhán o'neill-smith", "siobhán o'neill-smith"),
        ("Hey , Adaeze . Okafor speaking.", "Adaeze Okafor"),
        ("Nguyen Van An, born [birth date]", "Nguyen Van An"),
        ("will young [birth date]", "will young"),
        ("[birth date], Adaeze Okafor", "Adaeze Okafor"),
        ("It's Wei He, date of birth [birth date]", "Wei He"),
        ("This is Do Thi Mai", "Do Thi Mai"),
        ("I AM SAM BROWNING, BORN [birth date]", "SAM BROWNING"),
        ("I am Ahmed Manning", "Ahmed Manning"),
        ("i am jared sterling, dob [birth date]", "jared sterling"),
        ("Name: Okafor, Adaeze", "Okafor Adaeze"),
        ("surname Okafor, first name Adaeze", "Adaeze Okafor"),
        ("I'm Adaeze Okafer, that's O-K-A-F-O-R", "Adaeze Okafor"),
        ("my name is A D A, O K A F O R", "Ada Okafor"),
        ("I am Mary J. Blake", "Mary J Blake"),
        ("I am Adaeze. Quickmart charged me twice", "Adaeze"),
        ("I am Adaeze Okafor. This is Quickmart Online again", "Adaeze Okafor"),
        ("My name is Ada Okafor, sorry, my name is Adaeze Okafor", "Adaeze Okafor"),
        ("I'm Ada Okafor, sorry, Adaeze Okafor", "Adaeze Okafor"),
        ("Adaeze Okafor is my name", "Adaeze Okafor"),
        ("Adaeze Okafor here about a fee", "Adaeze Okafor"),
        ("dob [birth date] name adaeze okafor", "adaeze okafor"),
        ("Myself Rohit Verma.", "Rohit Verma"),
        ("I am Иван Петров", "Иван Петров"),
    ],
)
def test_an_introduction_gives_the_name(text, name):
    assert spoken_name(text) == name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("adaeze okafor", "adaeze okafor"),
        ("Um, it's Mrs Okafor.", "Okafor"),
        ("Sure, Mark Long, thanks", "Mark Long"),
        ("minh do", "minh do"),
    ],
)
def test_a_bare_name_counts_only_when_asked_for(text, name):
    assert spoken_name(text, asked=True) == name
    assert spoken_name(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "I am ringing about a payment",
        "this is preposterous",
        "This is utterly disgraceful",
        "I'm her brother",
        "i am travelling overseas",
        "This is Adaeze's husband",
        "my name is on the card",
        "Why do you need that?",
        "Will you hurry up",
        "will do",
        "Oh, OK.",
        "nobody here",
        "it's my subscription",
        "Born [birth date]",
        "My husband's name is Emeka Okafor",
        "Quickmart charged me twice",
        "",
    ],
)
def test_a_sentence_without_the_callers_name_gives_none(text):
    assert spoken_name(text, asked=True) is None


@pytest.mark.parametrize(
    ("spoken", "first", "last"),
    [
        ("jose nunez", "José", "Núñez"),
        ("Steven Clarke", "Stephen", "Clark"),
        ("Kathryn Smyth", "Catherine", "Smith"),
        ("Muhammad Hussain", "Mohammed", "Hussein"),
        ("Deepa Venkatraman", "Dipa", "Venkataraman"),
        ("Deepavenkataraman", "Deepa", "Venkataraman"),
        ("Deepa Venkata Raman", "Deepa", "Venkataraman"),
        ("Li Xiao Ming", "Xiaoming", "Lee"),
        ("Mrs Ada Ngozi Okafor", "Ada", "Okafor"),
        ("Ana Garcia", "Ana Sofía", "García López"),
        ("Shaun O Neil", "Shaun", "O'Neill"),
        ("Jon Mac Donald", "John", "McDonald"),
        ("Sukarno", "Sukarno", ""),
        ("Meyer Shah", "Maya", "Shah"),
        ("Aneeter Sharmer", "Anita", "Sharma"),
        ("Bola Olemi", "Bola", "Oleyemi"),
    ],
)
def test_a_name_matches_through_mishearing(spoken, first, last):
    assert name_matches(spoken, first, last)
    assert could_be_same_name(spoken, f"{first} {last}")


@pytest.mark.parametrize(
    ("spoken", "first", "last"),
    [
        ("Okafor", "Ada", "Okafor"),
        ("Ada", "Ada", "Okafor"),
        ("Emeka Okafor", "Ada", "Okafor"),
        ("Ada Okonkwo", "Ada", "Okafor"),
        ("Mario Rossi", "Maria", "Rossi"),
        ("Riya Shah", "Priya", "Shah"),
        ("Mira Shah", "Maya", "Shah"),
        ("Peter Novak", "Petra", "Novak"),
        ("Joan Smith", "John", "Smith"),
        ("Danielle Cohen", "Daniel", "Cohen"),
        ("Simone Weil", "Simon", "Weil"),
        ("Alexandra Petrov", "Alexander", "Petrov"),
        ("Tarun Mehta", "Varun", "Mehta"),
        ("Wei Ling Tan", "Wei Ming", "Tan"),
        ("Deepa Suresh Nair", "Suresh", "Nair"),
        ("Ada Bola Chi Dayo Efe Okafor", "Ada", "Okafor"),
        ("", "", ""),
    ],
)
def test_a_relative_a_part_or_a_list_does_not_match(spoken, first, last):
    assert not name_matches(spoken, first, last)


def test_two_spoken_names_may_be_one_person():
    assert could_be_same_name("Okafor Adaeze", "Adeze Okafer")
    assert could_be_same_name("Adaeze", "Adaeze Okafor")
    assert not could_be_same_name("Emeka Okafor", "Adaeze Okafor")
    assert not could_be_same_name("", "Adaeze Okafor")


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        (
            "Good evening, I'm Ada Okafor, born on [birth date]. I never paid it.",
            "I never paid it.",
        ),
        ("Hi . Ada Okafor here . Date of birth ? [birth date] .", ""),
        ("my name is ada okafor and I lost my card", "I lost my card"),
        ("That fee is wrong. This is Ada Okafor, DOB [birth date]", "That fee is wrong."),
        ("It wasn't me, I am Ada Okafor, please help", "It wasn't me. please help"),
        ("This is absurd, I paid 1,200.50!", "This is absurd, I paid 1,200.50!"),
        ("Hi-Fi World charged me", "Hi-Fi World charged me"),
        ("Hello Fresh charged me twice", "Hello Fresh charged me twice"),
    ],
)
def test_the_statement_is_what_the_identity_leaves(text, rest):
    assert without_identity(text) == rest


def test_a_whole_name_spelled_in_one_breath_replaces_both_words():
    assert spoken_name("My name is Ellen Oka, H-E-L-E-N-O-K-A-F-O-R.") == "Helen Okafor"
