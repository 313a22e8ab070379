# Rasa's channels. Every top-level key is a channel: `rasa run --credentials integrations.yml`.
# Keys stay in the environment, since Rasa logs this configuration.

recourse.rasa.channel.GuardedRestInput:

inspector:
  sample_rate: 16000
  silence_timeout: 15
  pause_between_messages: 0.25
  # Read-backs and references opt out, with `allow_interruptions: false` in the domain.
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
    # Rasa would cache speech that a barge-in cut short, and play it so to later callers.
    # A cached reply would also pass by our class, which keeps a reference from being cut off.
    cache_size: 0
    language_map:
      en:
        language: en
        voice: ironwood
