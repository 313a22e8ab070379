flows:
  text_reference:
    name: get your reference by text message
    description: What a caller on the telephone says when offered their reference by text.
    steps:
      - action: action_text_reference
      - link: wrap_up
