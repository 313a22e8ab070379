import os
import re
import stat

import pytest

from recourse.errors import SettingsError
from recourse.project import PROJECT_ROOT
from recourse.secrets import with_secrets
from recourse.settings import Settings, load_env_file, variable
from recourse.state import locate

LINES = "# ours\nRECOURSE_SHOP_NAME=Café Nord\nexport RECOURSE_REVIEW_DAYS = 7 \n"


@pytest.fixture
def read_env(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {})

    def read(content):
        (tmp_path / ".env").write_bytes(content)
        load_env_file(tmp_path / ".env")
        return Settings.from_env()

    return read


@pytest.mark.parametrize(
    "content",
    [
        *(LINES.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        LINES.replace("\n", "\r\n").encode(),
        LINES.replace("\n", "\r").encode(),
        LINES.replace("Café Nord", "“Café Nord”").encode(),
    ],
)
def test_an_env_file_may_be_saved_by_any_editor(read_env, content):
    settings = read_env(content)
    assert (settings.shop_name, settings.review_days) == ("Café Nord", 7)


def test_an_empty_variable_is_unset_and_still_wins_over_the_file(read_env):
    os.environ["RECOURSE_REVIEW_DAYS"] = ""
    assert read_env(LINES.encode()).review_days == Settings().review_days


@pytest.mark.parametrize(
    "line",
    [
        "RECOURSE_REVIEW_DAYS=soon",
        "RECOURSE_LINES=bank",
        "RECOURSE_LOCALE=xx_YY",
        "RECOURSE_DESK_TOKEN=sécret",
    ],
)
def test_a_bad_value_is_named_by_its_variable_and_not_repeated(read_env, line):
    name, value = line.split("=")
    with pytest.raises(SettingsError, match=name) as error:
        read_env(line.encode())
    assert value not in str(error.value)


def test_the_locale_decides_the_order_of_day_and_month():
    orders = [Settings(locale=name).day_first for name in ("en_GB", "en-IN", "en_US")]
    assert orders == [True, True, False]


def test_generated_secrets_are_kept_privately_and_given_ones_are_not_kept(tmp_path):
    settings = Settings(state=tmp_path, desk_token="given")
    assert with_secrets(settings) == with_secrets(settings)
    kept = tmp_path / "secrets.json"
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600
    assert "DESK" not in kept.read_text()


def test_settings_survive_the_trip_to_another_process(monkeypatch):
    settings = Settings(
        as_of="2026-01-02T03:04Z", demo=True, lines="returns", stock_fresh_hours=1.5
    )
    monkeypatch.setattr(os, "environ", settings.as_environment())
    assert Settings.from_env() == settings


def test_the_manual_lists_every_setting():
    manual = (PROJECT_ROOT / "docs" / "configuration.md").read_text()
    assert {variable(name) for name in Settings.model_fields} <= set(re.findall(r"\w+", manual))


@pytest.mark.parametrize(
    ("given", "unasked"),
    [
        ({"bank_name": "Fjord Bank"}, True),
        ({"shop_name": "Café Nord"}, True),
        ({}, False),
        ({"bank_name": "Fjord Bank", "demo": True}, False),
        ({"bank_name": "Fjord Bank", "case_service": "https://cases.example.org"}, False),
    ],
)
def test_the_demo_under_a_companys_name_is_marked_in_every_process(
    tmp_path, monkeypatch, given, unasked
):
    settings = locate(Settings(state=tmp_path / "mistyped", **given))
    monkeypatch.setattr(os, "environ", settings.as_environment())
    assert (settings.unasked_demo, locate(Settings.from_env()).unasked_demo) == (unasked, unasked)
