"""The telephone: Twilio Media Streams, as an edge on the same call as the microphone page."""
