version: "3.1"

actions:
  - action_start_again

responses:
  utter_finish_first:
    - text: I will come back to that once this is settled. To drop this one, say "never mind".
