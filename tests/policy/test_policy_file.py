import re
from dataclasses import fields, replace
from datetime import date
from decimal import Decimal

import pytest

from lib.policy import Policy, ReturnRule
from recourse.errors import SettingsError
from recourse.policy_file.keys import RULE_KEYS, RULES, TOP_KEYS
from recourse.project import PROJECT_ROOT
from recourse.settings import Settings

SAMPLE = """# Café
notice_address: Zoë’s, 1 Mill St
return_rules:
  - categories: [gift cards]
    returnable: no
"""
MUG = "return_rules:\n- products: [Mug]\n  "


@pytest.fixture
def policy(tmp_path):
    def policy(content, **settings):
        path = tmp_path / "policy.yml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Settings(policy_file=path, **settings).policy

    return policy


@pytest.fixture
def faults(policy):
    def faults(content):
        with pytest.raises(SettingsError, match="the policy is refused") as refusal:
            policy(content)
        return re.findall(r"policy\.yml, line (.*)", str(refusal.value))

    return faults


@pytest.mark.parametrize("content", ["", "# Nothing yet\n", "---\n", "return_rules: []"])
def test_with_nothing_set_the_defaults_stand(policy, content):
    assert policy(content) == Settings().policy == Policy()


def test_the_settings_stand_beside_the_file(policy):
    found = policy("follow_ups: 0\nreturn_reasons: []", return_window_days=45, return_fee="2.50")
    general = Policy(return_window_days=45, return_fee=Decimal("2.50"))
    assert found == replace(general, follow_ups=0, return_reasons=())


def test_every_field_has_one_home_and_every_key_is_in_the_manual():
    keys, names = {*TOP_KEYS, RULES}, {field.name for field in fields(Policy)}
    assert keys == names - Settings.model_fields.keys()
    assert RULE_KEYS.keys() == {field.name for field in fields(ReturnRule)}
    manual = (PROJECT_ROOT / "docs" / "policy.md").read_text("utf-8")
    assert {*keys, *RULE_KEYS} <= set(re.findall(r"`(\w+)`", manual))


@pytest.mark.parametrize(
    "saved",
    [
        *(SAMPLE.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(SAMPLE.replace("\n", ending) for ending in ("\r\n", "\r")),
        SAMPLE.replace("  ", "\t"),
        SAMPLE.replace("ë", "e\u0308"),
        SAMPLE.replace("  ", "\u00a0\u00a0"),
        SAMPLE.replace("[gift cards]", "gift cards  # And vouchers, one day"),
        SAMPLE.replace("Zoë’s, 1", "|\n  Zoë’s,\n  1"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(policy, saved):
    rule = ReturnRule(categories=("gift cards",), returnable=False)
    assert policy(saved) == Policy(notice_address="Zoë’s, 1 Mill St", return_rules=(rule,))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["Mug™", "£5 voucher", "Größe", "½ pint"])
def test_a_sign_in_a_name_does_not_change_the_encoding(policy, name, encoding):
    content = f"return_rules:\n- products: [{name}]\n  fee: 1\n".encode(encoding)
    assert policy(content).return_rules[0].products == (name,)


def test_a_value_is_read_as_it_was_typed(policy):
    found = policy(
        'notice_address: "1 Mill St #4"  # Legal\ndebit_rules: uk\nholiday_region: sct\n'
        "return_rules:\n- products: [0012, NO, 1.10, 12:30, 2026-01-01, चम्\u200dमच]\n"
        "  window_days: 010\n  fee: 0.10\n  return_by: '2027-01-31'\n"
    )
    assert (found.notice_address, found.holiday_region) == ("1 Mill St #4", "SCT")
    products = ("0012", "NO", "1.10", "12:30", "2026-01-01", "चम्\u200dमच")
    rule = ReturnRule(products, window_days=10, fee=Decimal("0.1"), return_by=date(2027, 1, 31))
    assert found.return_rules == (rule,)


@pytest.mark.parametrize(
    ("content", "told"),
    [
        ("folow_ups: 2", "1: folow_ups: there is no such key; did you mean follow_ups"),
        ("Store Credit: true", "1: Store Credit: .* did you mean store_credit"),
        ("zzz: 1", "1: zzz: there is no such key; those here are largest_group"),
        ("follow_ups: 1\nfollow_ups: 2", "2: follow_ups: it is given twice, first on line 1"),
        ("return_window_days: 45", "1: .* is a setting: set RECOURSE_RETURN_WINDOW_DAYS"),
        ("RECOURSE_RETURN_FEE: 4", "1: .* is a setting: set RECOURSE_RETURN_FEE"),
        ("fee: 4", "1: fee: it belongs in a rule .* set RECOURSE_RETURN_FEE"),
        (MUG + "return_fee: 4", "3: return_fee: .* did you mean fee"),
        (MUG + "store_credit: true", "3: store_credit: it belongs outside return_rules"),
        (MUG + "fee: 1\n  fee: 2", "4: fee: it is given twice, first on line 3"),
        ("return_rules:\n- fee: 4", "2: .* no condition: .*RECOURSE_RETURN_FEE"),
        (MUG, "2: .* no term: .*RECOURSE_RETURN_WINDOW_DAYS"),
        ("return_rules:\n- products: []\n  fee: 1", "2: products: the list is empty"),
        ("return_rules:\n  products: [Mug]", "1: return_rules: it is not a list of rules"),
        ("return_rules: &a [*a]", "1: return_rules: this is not a rule"),
        ("largest_group: 0", "1: largest_group: '0' is not a whole number from 1 to 10"),
        ("largest_group: 11", "1: largest_group: '11' is not a whole number from 1 to 10"),
        ("follow_ups: 4", "1: follow_ups: '4' is not a whole number from 0 to 3"),
        ("follow_ups: 1.5", "1: follow_ups: '1.5' is not a whole number"),
        ("follow_ups: yes", "1: follow_ups: 'yes' is not a whole number"),
        ("follow_ups: [1]", "1: follow_ups: YAML reads this as a list"),
        ("approval_above:", "1: approval_above: it is empty"),
        ("store_credit: maybe", "1: store_credit: 'maybe' is not true or false"),
        ("debit_rules: us_credit", "1: debit_rules: 'us_credit' is not us_debit or uk"),
        ("return_reasons:\n- faulty\n- ugly", "3: return_reasons: 'ugly' is not too_small, "),
        ("return_reasons: faulty, too_small", "1: return_reasons: write a list in brackets"),
        ("approval_above: 1,000", "1: approval_above: '1,000' .* no comma"),
        ("approval_above: 1.000", "1: approval_above: .* write 1000 or 1$"),
        ("approval_above: .nan", "1: approval_above: '.nan' is not an amount"),
        ("store_credit_bonus_percent: 10%", "1: .*'10%' .* only digits"),
        ("store_credit_bonus_percent: 0.1", "1: .* for a tenth, write 10"),
        ("store_credit_bonus_percent: 101", "1: .*'101' is not 0, or a percentage"),
        ("store_credit_bonus_percent: 10", "1: .* a bonus needs `store_credit: true`"),
        ("store_credit: no\nstore_credit_bonus_percent: 10", "2: .* a bonus needs"),
        ("store_credit: ja\nstore_credit_bonus_percent: 10", "1: store_credit: 'ja'"),
        (MUG + "fee: $5", r"3: fee: '\$5' .* only digits"),
        (MUG + "fee: -5", "3: fee: '-5' is not an amount of 0 or more"),
        (MUG + "window_days: 9999999", "3: window_days: .* from 1 to 3650"),
        (MUG + "return_by: 01/02/2027", "3: return_by: .* year-month-day"),
        (MUG + "return_by: 86400", "3: return_by: .* year-month-day"),
        (MUG + "return_by: 2027-02-30", "3: return_by: '2027-02-30' is not a date"),
        (
            MUG + "fee: 1\n  purchased_from: 2026-12-24\n  purchased_until: 2026-11-01",
            "5: purchased_until: 2026-11-01 is before purchased_from",
        ),
        (
            MUG + "purchased_from: 2026-11-01\n  return_by: 2026-01-31",
            "4: return_by: 2026-01-31 is before purchased_from",
        ),
        ("credit_rules: us_credit", "1: credit_rules: .* add notice_address"),
        ("debit_rules: us_debit\nwritten_confirmation: true", "2: .* add notice_address"),
        ("notice_address: Box 1\nwritten_confirmation: true", "2: .* without `debit_rules"),
        ("debit_rules: uk\nholiday_region: VT", "2: .* uk has no region 'VT'; it has ENG, NIR"),
        ("debit_rules: us_debit\ncredit_rules: uk\nholiday_region: VT", "3: .* uk has no region"),
        ("debit_rules: us_debit\nholiday_region: NO", "2: .* has no region 'NO'"),
        ("holiday_region: VT", "1: holiday_region: it does nothing without"),
        ("notice_address: 1 Mill St # B", "1: notice_address: YAML takes a #"),
        ("notice_address: “1 Mill St”", "1: notice_address: the curly quotes"),
        ("notice_address: Attn: Disputes", "1: notice_address: this is not valid YAML .* quotes"),
        (MUG + "fee: 1\n  categories:\n  - Size #2", "5: categories: YAML takes a #"),
        (MUG + "fee: 1\n  categories: !sale items", "4: categories: YAML takes a !"),
        (MUG + "fee: 1\n  categories: gi\u200bfts", "4: categories: .* cannot be shown"),
        (MUG + "categories: [a, b\n  fee: 1", "3: categories: this is not valid YAML"),
        ("follow_ups = 2", "1: this holds no keys"),
    ],
)
def test_a_mistake_is_named_once_by_line_and_key(faults, content, told):
    (fault,) = faults(content)
    assert re.match(told, fault)


def test_every_mistake_is_named_at_once(faults):
    found = faults(
        "credit_rules: us_credit\nfollow_ups: 9\nstore_credit: true\nlargest: 2\n"
        "return_rules:\n- fee: $5\n"
    )
    assert [fault.partition(":")[0] for fault in found] == ["1", "2", "4", "6", "6"]


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SettingsError, match=r"RECOURSE_POLICY_FILE: .*none\.yml cannot be read"):
        _ = Settings(policy_file=tmp_path / "none.yml").policy
