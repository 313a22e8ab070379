"""Posting a reminder of a card's PIN."""

from lib.filing import Filing, Kind, Refusal, write_result


def _remind(review):
    if review.account.card(review.filing.subject_id) is None:
        return Refusal("card_not_found")
    return review.new_case({})


PIN_REMINDER = Kind("pin_reminder", "pin_reminder", "bank", "PSUB", "PIN", _remind)


def send_reminder(service, customer_id, card_id, conversation_id):
    filing = Filing(PIN_REMINDER, customer_id, card_id, {}, conversation_id)
    return write_result(service.submit(filing))
