"""A Pipecat bot with our recogniser, assistant and voice. It needs .venv-pipecat."""
