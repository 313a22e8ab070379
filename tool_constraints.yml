# What must hold before an action may write. actions/gate.py enforces it, on both engines.
tool_constraints:
  - action_file_dispute:
      requires: dispute_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_dispute
        utter_on_user_denial: utter_dispute_not_filed
  - action_withdraw_dispute:
      requires: withdrawal_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_withdrawal
        utter_on_user_denial: utter_dispute_not_withdrawn
  - action_block_card:
      requires: block_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_block
        utter_on_user_denial: utter_card_not_blocked
  - action_submit_return:
      requires: return_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_return
        utter_on_user_denial: utter_return_not_submitted
  - action_amend_return:
      requires: amendment_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_amendment
        utter_on_user_denial: utter_return_not_amended
  - action_file_dispute_group:
      requires: dispute_group_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_dispute_group
        utter_on_user_denial: utter_dispute_not_filed
  - action_submit_return_group:
      requires: return_group_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_return_group
        utter_on_user_denial: utter_return_group_not_submitted
  - action_change_card:
      requires: card_change_proposal
      requires_confirmation:
        enabled: true
        utter_for_confirmation: utter_confirm_card_change
        utter_on_user_denial: utter_card_not_changed
