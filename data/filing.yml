flows:
  settle_filing:
    description: Follows any write through to an outcome. It never writes again.
    if: false
    steps:
      - noop: true
        next:
          - if: slots.write_status = "pending" or slots.write_status = "conflict"
            then: look_up
          - else: report
      - id: look_up
        action: action_look_up_filing
        next:
          - if: slots.lookup_status = "recorded" or slots.lookup_status = "refused"
            then: report
          - else: desk
      - id: desk
        action: action_route_to_desk
        next:
          - if: slots.lookup_status = "recorded" or slots.lookup_status = "refused"
            then: report
          - else: END
      - id: report
        action: action_report_filing

  settle_group:
    description: As settle_filing, for each member of a group.
    if: false
    steps:
      - noop: true
        next:
          - if: slots.write_status = "pending"
            then:
              - action: action_look_up_group
                next: report_group
          - else: report_group
      - id: report_group
        action: action_report_group
