import os

import dotenv
import pytest

from recourse.errors import SettingsError
from recourse.project import PROJECT_ROOT
from recourse.settings import Settings, load_env_file, misspelt_variables

EXAMPLE = (PROJECT_ROOT / ".env.example").read_text()


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.chdir(tmp_path)

    def read(text, encoding="utf-8"):
        (tmp_path / ".env").write_bytes(text.encode(encoding))
        return load_env_file() + misspelt_variables()

    return read


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        (
            "RECOURSE_RETURN_ADDRESS=12 Mill St #4, Austin",
            "return_address",
            "12 Mill St #4, Austin",
        ),
        ("RECOURSE_RETURN_ADDRESS= #4 Mill St", "return_address", "#4 Mill St"),
        ('RECOURSE_RETURN_ADDRESS="Mill St # B" # ours', "return_address", "Mill St # B"),
        ('RECOURSE_RETURN_ADDRESS="Mill St\nAustin"', "return_address", "Mill St\nAustin"),
        ("RECOURSE_RETURN_ADDRESS= # none yet", "return_address", None),
        ("RECOURSE_BANK_NAME=Fjord # our brand", "bank_name", "Fjord"),
        ("RECOURSE_BANK_NAME=“Fjord” # our brand", "bank_name", "Fjord"),
        ("RECOURSE_SHOP_NAME=O'Neill's", "shop_name", "O'Neill's"),
        ("RECOURSE_LOCKOUT_HOURS=48 #2 days", "lockout_hours", 48),
        ("RECOURSE_TOKEN_ONLY=true # was RECOURSE_TOKEN_ONLY=false", "token_only", True),
        ("RECOURSE_DESK_TOKEN=a#b$c==", "desk_token", "a#b$c=="),
        ("RECOURSE_DESK_TOKEN='${a}'", "desk_token", "${a}"),
        ('PEM="a\nbc==\nd"\nRECOURSE_TOKEN_ONLY=true', "token_only", True),
        (f"{EXAMPLE}RECOURSE_DESK_TOKEN=appended", "desk_token", "appended"),
        ("", "token_only", False),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_clear_line_is_read_whole_and_quietly(read, text, field, value):
    assert read(text) == []
    assert getattr(Settings.from_env(), field) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('RECOURSE_DESK_TOKEN="hunter2\nRECOURSE_TOKEN_ONLY=true', "quote"),
        ('RECOURSE_DESK_TOKEN="hunter2\nRECOURSE_TOKEN_ONLY=true\nA="b"', "quote"),
        ("OTHER='hunter2\nRECOURSE_TOKEN_ONLY=true\nA=b'", "swallows RECOURSE_TOKEN_ONLY"),
        ("OTHER=hunter2RECOURSE_TOKEN_ONLY=true", "swallows RECOURSE_TOKEN_ONLY"),
        ('RECOURSE_DESK_TOKEN="hunter2" and more', "quote"),
        ("RECOURSE_DESK_TOKEN: hunter2", "NAME=value"),
        ("RECOURSE_DESK_TOKEN:hunter2", "no `=`"),
        ("RECOURSE_DESK_TOKEN:hunter2==", "NAME=value"),
        ("set RECOURSE_TOKEN_ONLY=true", "NAME=value"),
        ("$env:RECOURSE_TOKEN_ONLY=true", "NAME=value"),
        ("RECOURSE_TOKEN_ONLY", "no `=`"),
    ],
)
def test_a_line_that_would_lose_a_setting_stops_everything(read, text, cause):
    with pytest.raises(SettingsError, match=rf"^\.env, line 4: .*{cause}") as error:
        read(f"# ours\r\nRECOURSE_LINES=both\r\n\r\n{text}\n")
    assert "hunter2" not in str(error.value)
    assert "RECOURSE_LINES" not in os.environ


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("RECOURSE_RETURN_ADDRESS=Mill St # B", "line 1: RECOURSE_RETURN_ADDRESS ends at the `#`"),
        ("RECOURSE_BANK_NAME=Bank # 1", "line 1: RECOURSE_BANK_NAME ends at the `#`"),
        ("RECOURSE_CHANNEL_TOKEN= #hunter2", "line 1: RECOURSE_CHANNEL_TOKEN ends at the `#`"),
        ("RECOURSE_DESK_TOKEN=${hunter2}", "not expanded"),
        ("RECOURSE_BANK_NAME=“Fjord", "opening quote"),
        ('RECOURSE_BANK_NAME="Fjord\nOTHER=hunter2"', "runs on"),
        ("RECOURSE_TOKEN_ONLY=true\nRECOURSE_TOKEN_ONLY=no", "line 2: RECOURSE_TOKEN_ONLY is also"),
        (f"RECOURSE_CHANNEL_TOKEN=hunter2\n{EXAMPLE}", "also set on line 1"),
        ("A=b\nhunter2 pasted here", "line 2: this is not NAME=value"),
        ("recourse_token_only=true", "did you mean RECOURSE_TOKEN_ONLY"),
        ("A=b\n\ufeffRECOURSE_TOKEN_ONLY=true", "did you mean RECOURSE_TOKEN_ONLY"),
    ],
    ids=lambda value: value[:30],
)
def test_a_doubtful_line_is_named(read, text, doubt):
    (named,) = read(text)
    assert doubt in named
    assert "hunter2" not in named


def test_a_guard_that_an_empty_variable_turns_off_is_named(read):
    os.environ["RECOURSE_TOKEN_ONLY"] = ""
    (named,) = read("RECOURSE_TOKEN_ONLY=true")
    assert "line 1: RECOURSE_TOKEN_ONLY is unset" in named


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_noisy_key_does_not_sway_the_encoding(read, encoding):
    read(f"OTHER={'eyJhbGciOi-9_xQ' * 9}\nRECOURSE_SHOP_NAME=½£1™", encoding)
    assert Settings.from_env().shop_name == "½£1™"


def test_rasa_does_not_read_the_file_again_by_its_own_rules(read):
    read("RECOURSE_SHOP_NAME=Café Nord", "utf-16")
    assert dotenv.load_dotenv(".env") is False


def test_a_link_to_nothing_is_named(read, tmp_path):
    (tmp_path / ".env").symlink_to("moved.env")
    assert load_env_file() == [".env is a link to a file that is missing"]
