# Rasa's own Twilio channel. Add it to integrations.yml: docs/telephone.md says what holds there.
twilio_media_streams:
  server_url: help.example.org
  username: ${RASA_TWILIO_USERNAME}
  password: ${RASA_TWILIO_PASSWORD}
  silence_timeout: 15
  interruptions:
    enabled: true
  asr:
    name: recourse.voice.rasa_asr.SpeechmaticsASR
    language_map:
      en:
        language: en
        model: enhanced
  tts:
    name: recourse.voice.rasa_tts.SpokenRimeTTS
    model_id: mistv3
    cache_size: 0
    language_map:
      en:
        language: en
        voice: ironwood
