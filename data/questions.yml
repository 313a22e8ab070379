flows:
  answer_question:
    name: ask a question
    description: Ask about their own charges or purchases, about stock, or about anything else.
    steps:
      - id: answer
        action: action_answer_question
        next:
          - if: slots.unverified_line = "bank"
            then:
              - call: verify_caller
                next: checked
          - if: slots.unverified_line = "shop"
            then:
              - call: verify_guest
                next: checked
          - else: wrap_up
      - id: checked
        noop: true
        next:
          - if: slots.identity_proven
            then: answer
          - else: wrap_up
      - id: wrap_up
        link: wrap_up

  filing_status:
    name: check on what you last filed
    description: >-
      Ask after the last thing that was filed, without saying what kind, or quote a reference.
    steps:
      - id: answer
        action: action_report_latest_filing
        next:
          - if: slots.unverified_line = "bank"
            then:
              - call: verify_caller
                next: checked
          - if: slots.unverified_line = "shop"
            then:
              - call: verify_guest
                next: checked
          - else: wrap_up
      - id: checked
        noop: true
        next:
          - if: slots.identity_proven
            then: answer
          - else: wrap_up
      - id: wrap_up
        link: wrap_up
