from datetime import date

import pytest

from lib.policy import Policy
from recourse.clocks import calendar, deadlines


def due(rules, noticed, reason=None, **policy):
    found = deadlines(rules, date.fromisoformat(noticed), Policy(**policy), reason)
    assert [each.due for each in found] == sorted(each.due for each in found)
    return {each.duty: str(each.due) for each in found}


def test_us_debit_asks_for_written_confirmation_only_where_the_bank_does():
    banks = {"decide_or_credit": "2026-03-18", "decide": "2026-04-18"}
    assert due("us_debit", "2026-03-04") == banks
    written = due("us_debit", "2026-03-04", written_confirmation=True)
    assert written == banks | {"written_confirmation": "2026-03-18"}


def test_us_credit_counts_calendar_days_even_to_a_holiday():
    assert due("us_credit", "2026-11-25") == {"acknowledge": "2026-12-25", "resolve": "2027-02-23"}


@pytest.mark.parametrize(
    ("noticed", "region", "tenth"),
    [
        pytest.param("2026-03-06", None, "2026-03-20", id="on a Friday"),
        pytest.param("2026-03-07", None, "2026-03-20", id="on a Saturday"),
        pytest.param("2026-11-26", None, "2026-12-10", id="on Thanksgiving"),
        pytest.param("2026-06-26", None, "2026-07-13", id="4 July kept on a Friday"),
        pytest.param("2026-12-21", None, "2027-01-06", id="into the next year"),
        pytest.param("2026-04-13", None, "2026-04-27", id="no federal Patriots' Day"),
        pytest.param("2026-04-13", "MA", "2026-04-28", id="Patriots' Day"),
    ],
)
def test_us_business_days_pass_over_weekends_and_holidays(noticed, region, tenth):
    assert due("us_debit", noticed, holiday_region=region)["decide_or_credit"] == tenth


@pytest.mark.parametrize(
    ("noticed", "region", "next_day"),
    [
        pytest.param("2026-04-02", None, "2026-04-07", id="Easter in England"),
        pytest.param("2026-04-02", "SCT", "2026-04-06", id="Easter in Scotland"),
        pytest.param("2026-03-16", "NIR", "2026-03-18", id="St Patrick's Day"),
        pytest.param("2026-12-24", "WLS", "2026-12-29", id="Boxing Day kept on a Monday"),
    ],
)
def test_each_country_of_the_uk_has_its_own_holidays(noticed, region, next_day):
    assert due("uk", noticed, holiday_region=region)["refund_unauthorised"] == next_day


def test_in_the_uk_only_a_disowned_payment_has_the_next_day_clock():
    complaint = {"answer_complaint": "2026-03-25"}
    assert due("uk", "2026-03-04", "duplicate") == complaint
    for reason in (None, "not_made", "not_recognised"):
        assert due("uk", "2026-03-04", reason) == complaint | {"refund_unauthorised": "2026-03-05"}


@pytest.mark.parametrize(("rules", "region"), [("uk", "VT"), ("us_debit", "SCT")])
def test_a_region_of_another_country_has_no_calendar(rules, region):
    with pytest.raises(NotImplementedError, match=region):
        calendar(rules, region)
