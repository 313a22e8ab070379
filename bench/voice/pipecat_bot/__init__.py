"""A Pipecat bot with our recogniser, assistant and voice. It runs in .venv-pipecat."""
