import pytest

from recourse.voice.activity import FRAME_BYTES, FRAME_SECONDS
from recourse.voice.assent import YES_SECONDS
from recourse.voice.endpointing import PAUSE_SECONDS, EndpointingEars
from recourse.voice.hearing import Draft, Partial, SpeechStarted, TooLong, Utterance
from recourse.voice.patience import (
    DOUBTFUL_SECONDS,
    UNFINISHED_SECONDS,
    WHOLE_SECONDS,
    silence_that_ends,
)
from recourse.voice.wanted import Wanted
from tests.voice.fakes import loudness_detector, settle, silence, sound


class Recording:
    """Plays audio to the ears. `heard` pairs each report with its time in the audio."""

    def __init__(self, *texts):
        self.texts = list(texts)
        self.transcribed = []
        self.heard = []
        self.seconds = 0

    async def play(self, audio, chunk_bytes=FRAME_BYTES):
        async def microphone():
            for start in range(0, len(audio), chunk_bytes):
                self.seconds = (start + chunk_bytes) / FRAME_BYTES * FRAME_SECONDS
                yield audio[start : start + chunk_bytes]
                await settle()

        async def names():
            return ["Kiln Cafe"]

        async def transcribe(pcm, names):
            self.transcribed.append((pcm, names))
            return Draft(self.texts.pop(0), finality=1)

        ears = EndpointingEars(loudness_detector, transcribe, names, max_seconds=5)
        await ears.listen(
            microphone(), lambda e: self.heard.append((e, self.seconds)), lambda: Wanted.YES_OR_NO
        )
        return [event for event, _ in self.heard if not isinstance(event, Partial)]


@pytest.mark.parametrize(
    ("text", "wait"),
    [
        ("Yes.", YES_SECONDS),
        ("Block it.", YES_SECONDS),
        ("No.", DOUBTFUL_SECONDS),
        ("Yes, the cafe one.", YES_SECONDS),
        ("Only the first one.", WHOLE_SECONDS),
        ("Yes, but.", UNFINISHED_SECONDS),
        ("My date of birth is", UNFINISHED_SECONDS),
        ("It was, um...", UNFINISHED_SECONDS),
    ],
)
async def test_the_words_decide_how_long_a_silence_ends_the_turn(text, wait):
    recording = Recording(text)
    await recording.play(sound(0.96) + silence(2))
    assert recording.heard[1:] == [
        (Partial(text), pytest.approx(0.96 + PAUSE_SECONDS, abs=0.04)),
        (Utterance(text), pytest.approx(0.96 + wait, abs=0.04)),
    ]
    assert len(recording.transcribed) == 1


@pytest.mark.parametrize(
    ("wanted", "text", "is_whole"),
    [
        (Wanted.NAME_AND_BIRTH_DATE, "Ann Lee, born 4 March 1972.", True),
        (Wanted.NAME_AND_BIRTH_DATE, "Ann Lee, fourth of March, nineteen seventy two.", True),
        (Wanted.NAME_AND_BIRTH_DATE, "My name is Ann Lee.", False),
        (Wanted.NAME_AND_BIRTH_DATE, "Born 4 March 1972.", False),
        (Wanted.BIRTH_DATE, "The 4th of March 1972.", True),
        (Wanted.BIRTH_DATE, "It is the 4th of March.", False),
        (Wanted.BIRTH_DATE, "Born the 4th of March, 19.", False),
        (Wanted.BIRTH_DATE, "The 4th of March 1970.", False),
        (Wanted.ORDER_AND_POSTCODE, "Order 40112, postcode 98103.", True),
        (Wanted.ORDER_AND_POSTCODE, "Order 40112, postcode 981.", False),
        (Wanted.ORDER_AND_POSTCODE, "The order number is 40112.", False),
        (Wanted.ORDER_AND_POSTCODE, "Postcode 98103, order 401.", False),
        (Wanted.POSTCODE, "It is LS1 4AP.", True),
        (Wanted.CODE, "Four eight one, five five two.", True),
        (Wanted.CODE, "It says four eight one.", False),
        (Wanted.ANYTHING, "I never went to that garage.", True),
        (Wanted.ANYTHING, "It was the one for forty.", False),
        (Wanted.ANYTHING, "Hello, my name is Ann Lee.", False),
    ],
)
def test_an_answer_is_whole_when_it_has_all_that_was_asked_for(wanted, text, is_whole):
    assert (silence_that_ends(Draft(text, 0.99), wanted) == WHOLE_SECONDS) == is_whole


def test_a_voice_that_hangs_is_waited_for():
    assert (
        silence_that_ends(Draft("Somebody else has got.", 0.6), Wanted.ANYTHING) == DOUBTFUL_SECONDS
    )


@pytest.mark.parametrize(("pause", "stands"), [(0.1, False), (0.4, True)])
async def test_a_yes_stands_after_a_hang_up_unless_that_cut_it_short(pause, stands):
    heard = await Recording("Yes.").play(sound(0.4) + silence(pause))
    assert (Utterance("Yes.") in heard) == stands


@pytest.mark.parametrize("pause", [0.3, 0.48, 1.1])
async def test_speech_after_a_pause_joins_the_same_turn(pause):
    recording = Recording("Yes.", "Yes, but not that one.")
    audio = silence(0.2) + sound(0.4) + silence(pause) + sound(1) + silence(1.4)
    assert await recording.play(audio) == [SpeechStarted(), Utterance("Yes, but not that one.")]
    pcm, names = recording.transcribed[-1]
    assert audio.startswith(pcm)
    assert pcm.count(1) == audio.count(1)
    assert names == ["Kiln Cafe"]


async def test_only_the_last_phrase_is_left_to_read_when_a_long_turn_ends():
    recording = Recording("No, the garage,", "not the cafe at all.")
    heard = await recording.play(sound(2) + silence(0.2) + sound(1.5) + silence(1))
    assert heard[-1] == Utterance("No, the garage, not the cafe at all.")
    assert recording.transcribed[-1][0].count(1) == len(sound(1.5))


@pytest.mark.parametrize("last_phrase", ["go ahead and file it.", ""])
async def test_a_yes_or_a_lost_phrase_is_read_again_in_one_piece(last_phrase):
    recording = Recording("Yes,", last_phrase, whole := "Yes, but do not file it.")
    audio = sound(2) + silence(0.2) + sound(1.5) + silence(1.5)
    assert await recording.play(audio) == [SpeechStarted(), Utterance(whole)]
    assert recording.transcribed[-1][0].count(1) == audio.count(1)


async def test_a_turn_says_when_it_began():
    *_, turn = await Recording("No.").play(silence(2) + sound(0.5) + silence(1.2))
    assert turn.began_at == pytest.approx(2, abs=2 * FRAME_SECONDS)


async def test_silence_and_clicks_are_not_speech():
    assert await Recording().play((silence(0.5) + sound(0.03)) * 5) == []


async def test_a_sound_without_words_gives_the_floor_back():
    assert await Recording("").play(sound(0.3) + silence(1)) == [SpeechStarted(), Utterance("")]


async def test_no_part_of_an_overlong_turn_is_acted_on():
    audio = sound(7) + silence(1.2) + sound(5) + silence(1)
    heard = await Recording("Just in time.").play(audio)
    assert heard == [SpeechStarted(), TooLong(), SpeechStarted(), Utterance("Just in time.")]


async def test_audio_may_come_in_chunks_of_any_size():
    heard = await Recording("No.").play(sound(0.5) + silence(1.2), chunk_bytes=333)
    assert heard == [SpeechStarted(), Utterance("No.")]
