# For requests that Rasa would pass over in silence: see recourse/understanding/going_back.py.
flows:
  finish_first:
    name: finish this first
    description: The caller asks for a waiting request that cannot be brought forward.
    steps:
      - action: utter_finish_first

  start_again:
    name: start that again
    description: The caller asks again for a request that was cancelled, but is still on the stack.
    steps:
      - action: action_start_again
      - link: wrap_up
