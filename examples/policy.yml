# A policy for the demo, in which Imogen and Anselm meet each rule. Every key is optional.
# docs/policy.md has each one's default and limit, and things to say.

largest_group: 10
largest_spoken_group: 4
follow_ups: 3

# Disputes
debit_rules: us_debit
credit_rules: us_credit
written_confirmation: true
notice_address: "Card Disputes, 40 Harbor Street #210, Burlington, VT 05401"
holiday_region: VT

# Returns. The general window and fee are RECOURSE_RETURN_WINDOW_DAYS and RECOURSE_RETURN_FEE.
return_reasons: [too_small, too_large, faulty, wrong_item, not_as_described, changed_mind]
store_credit: true
store_credit_bonus_percent: 10
approval_above: 500

return_rules:
  - categories: [gift cards]
    returnable: false

  - purchased_from: 2026-11-01
    purchased_until: 2026-12-24
    return_by: 2027-01-31

  # The linen tablecloth
  - products: [WS-PRD-LTC]
    window_days: 14
    fee: 4.95
