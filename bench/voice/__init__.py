"""Whole spoken calls through the microphone page's socket, against Pipecat and a plain cascade."""
