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


@pytest.mark.parametrize(
    ("field", "url", "cause"),
    [
        ("case_service", "https://me:hunter2@cases.example.org", "replace the bearer token"),
        ("case_service", "https://hunter2@cases.example.org", "replace the bearer token"),
        ("case_service", "https://me:hunter2/x@cases.example.org", "port is malformed"),
        ("case_service", "https://cases.example.org:80a", "port is malformed"),
        ("case_service", "https://cases.example.org?key=hunter2", "no `?`"),
        ("case_service", "https://two..dots.invalid", "host or its port"),
        ("case_service", "cases.example.org", "not a URL"),
        ("case_service", "https://cases.example.org:99999", "1 to 65535"),
        ("webhook_url", "https://me:hunter2@hooks.example.org:99999", "1 to 65535"),
        ("label_url", "https://labels.example.org:x/{reference}", "port is malformed"),
    ],
)
def test_an_unusable_url_is_refused_by_name_without_its_password(field, url, cause):
    with pytest.raises(SettingsError, match=f"{variable(field)}: .*{re.escape(cause)}") as error:
        Settings.from_env(**{field: url})
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("field", "url"),
    [
        ("case_service", "http://[::1]:5060/v1/"),
        ("case_service", "http://case_service/tenants/a@b"),
        ("webhook_url", "https://me:hunter2@hooks.example.org:8443/in?key=1"),
        ("label_url", "https://{reference}.labels.example.org/#/print?r={reference}"),
    ],
)
def test_a_usable_url_is_kept_as_it_was_written(field, url):
    assert getattr(Settings.from_env(**{field: url}), field) == url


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
