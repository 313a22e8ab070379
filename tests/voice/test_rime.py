import pytest

from recourse.voice.errors import SpeechError
from recourse.voice.rime import RimeVoice
from recourse.voice.speaking import RememberingVoice
from tests.support.rime import KEY, words_in
from tests.voice.fakes import FakeVoice


@pytest.fixture
def voice(rime):
    return RimeVoice(rime.url, KEY, model="mistv3", speaker="ironwood")


async def say(voice, sentence, **options):
    return b"".join([chunk async for chunk in voice.speak(sentence, **options)])


async def test_rime_gets_wording_for_the_ear_over_one_socket(rime, voice):
    assert words_in(await say(voice, "It is $2.50.")) == "It is 2 dollars and 50 cents."
    assert words_in(await say(voice, "Order AB-123.")) == "Order spell(AB), spell(123)."
    (query,) = rime.queries
    assert (query["speaker"], query["modelId"]) == ("ironwood", "mistv3")
    assert int(query["samplingRate"]) == voice.sample_rate


async def test_audio_comes_in_whole_samples(voice):
    sizes = [len(chunk) async for chunk in voice.speak("A sentence of several chunks, this one.")]
    assert len(sizes) > 1
    assert not any(size % 2 for size in sizes)


async def test_nothing_of_an_interrupted_sentence_reaches_the_next(voice):
    audio = voice.speak("A long sentence that the caller cuts off part of the way through.")
    await anext(audio)
    await audio.aclose()
    assert words_in(await say(voice, "Next.")) == "Next."


@pytest.mark.parametrize(
    ("failure", "cause"),
    [({"type": "error", "message": "busy"}, "busy"), ({"type": "chunk", "data": "a"}, "be read")],
)
async def test_a_failure_is_named_and_the_next_sentence_is_spoken(rime, voice, failure, cause):
    rime.failure = failure
    with pytest.raises(SpeechError, match=cause):
        await say(voice, "First.")
    assert words_in(await say(voice, "Second.")) == "Second."


@pytest.mark.parametrize(
    ("key", "model", "advice"), [("wrong", "coda", "RIME_API_KEY"), (KEY, "none", "the model")]
)
async def test_a_refusal_says_what_to_check(rime, key, model, advice):
    with pytest.raises(SpeechError, match=advice):
        await say(RimeVoice(rime.url, key, model=model, speaker="ironwood"), "Hello.")


@pytest.mark.parametrize(
    ("status", "advice"), [(429, "too many requests"), (503, "Rime's side"), (401, "subscription")]
)
async def test_a_refusal_gives_rimes_own_reason(rime, voice, status, advice):
    rime.refusal = (status, "as the test\nasked")
    with pytest.raises(SpeechError, match=rf"{status} \(as the test asked\).*{advice}") as raised:
        await say(voice, "Hello.")
    assert "model" not in str(raised.value)


async def test_a_close_reason_is_passed_on_and_the_next_sentence_is_spoken(rime, voice):
    rime.closure = (1011, "400 no such speaker")
    with pytest.raises(SpeechError, match=r"1011 \(400 no such speaker\)"):
        await say(voice, "First.")
    assert words_in(await say(voice, "Second.")) == "Second."


async def test_a_socks_proxy_that_cannot_be_used_is_named(socks_proxy, voice):
    with pytest.raises(SpeechError, match="SOCKS proxy"):
        await say(voice, "Hello.")


async def test_an_address_with_a_bad_port_is_a_speech_error():
    with pytest.raises(SpeechError, match="cannot be reached"):
        await say(RimeVoice("ws://127.0.0.1:port/ws3", KEY, model="coda", speaker="a"), "Hello.")


async def test_only_fixed_sentences_are_kept():
    fake = FakeVoice()
    voice = RememberingVoice(fake, ["That is {{ amount }}. Go\n on."])
    for sentence in ["Go on.", "That is £3.", "Go on.", "That is £3."]:
        assert words_in(await say(voice, sentence)) == sentence
    assert [sentence for sentence, _ in fake.spoken] == ["Go on.", "That is £3.", "That is £3."]


async def test_a_sentence_that_was_cut_off_is_not_kept(voice):
    sentence = "A fixed sentence that is long enough for several chunks."
    remembering = RememberingVoice(voice, [sentence])
    audio = remembering.speak(sentence)
    await anext(audio)
    await audio.aclose()
    assert words_in(await say(remembering, sentence)) == sentence
