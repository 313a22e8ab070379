import json
from xml.etree import ElementTree

import httpx
import numpy as np
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from recourse.cli.talk import phone
from recourse.errors import SettingsError
from recourse.phone.audio import Inbound, Outbound
from recourse.settings import Settings
from recourse.voice.errors import SpeechError
from stand_ins.twilio.line import signature
from tests.phone.conftest import BANK_DESK
from tests.voice.fakes import until

FORM = {"CallSid": "CA1", "From": "+447700900123"}
SHA256 = {"X-Twilio-Webhooks-Signature-Settings": "key=k1,algorithm=HMAC_SHA256"}


async def post(url, signed, form=FORM, headers=()):
    async with httpx.AsyncClient(trust_env=False) as client:
        return await client.post(
            url, data=form, headers={"X-Twilio-Signature": signed, **dict(headers)}
        )


async def start_stream(office, token, call_sid="CA1"):
    url = office.url.replace("http", "ws") + "/phone/stream"
    headers = {"X-Twilio-Signature": signature(f"{url}/", {})}
    start = {"streamSid": "MZ1", "callSid": call_sid, "customParameters": {"token": token}}
    start["mediaFormat"] = {"encoding": "audio/x-mulaw"}
    async with connect(url, additional_headers=headers, proxy=None) as socket:
        await socket.send(json.dumps({"event": "start", "start": start}))
        return json.loads(await socket.recv())["event"]


async def test_only_what_twilio_signed_for_our_public_address_is_answered(open_office):
    public = "https://bank.example/help"
    office = await open_office(phone_url=f"{public}/", twilio_shared_key="a-shared-key")
    for path in ("/phone/voice", "/phone/ended", "/phone/dialled"):
        url, right = office.url + path, signature(public + path, FORM)
        shared = signature(public + path, FORM, "a-shared-key", "sha256")
        accepted = [await post(url, right), await post(url, shared, headers=SHA256)]
        refused = [
            await post(url, ""),
            await post(url, signature(url, FORM)),
            await post(url, signature(public + path, FORM, "another-token")),
            await post(url, right, FORM | {"From": "+447700900999"}),
            await post(url, right, headers=SHA256),
        ]
        assert [response.status_code for response in accepted + refused] == [200] * 2 + [403] * 5
    assert "RECOURSE_PHONE_URL" in refused[0].text
    with pytest.raises(InvalidStatus, match="403"):
        await start_stream(office, "")


async def test_a_streams_token_works_once_and_for_its_own_call(office):
    url = f"{office.url}/phone/voice"
    twiml = ElementTree.fromstring((await post(url, signature(url, FORM))).content)
    token = twiml.find(".//Parameter").attrib["value"]
    for guess in [("wrong-é", "CA1"), (token, "CA2")]:
        with pytest.raises(ConnectionClosed, match="1008"):
            await start_stream(office, *guess)
    assert await start_stream(office, token) == "media"
    with pytest.raises(ConnectionClosed, match="1008"):
        await start_stream(office, token)


async def test_a_bad_frame_ends_that_call_alone_and_its_caller_is_told(office):
    frames = [
        *("{", "[]", b"\xff", " " * 70_000, '{"event": ["media"]}', '{"event": "start"}'),
        '{"event": "media", "media": {"payload": "a"}}',
        '{"event": "dtmf", "dtmf": {"digit": "²"}}',
    ]
    async with office.call() as other:
        for frame in frames:
            async with office.call() as caller:
                await caller.line.send_raw(frame)
                await until(lambda: caller.line.is_over)
            assert "something went wrong" in caller.line.said[0], frame
            assert caller.line.dialled == [BANK_DESK]
        await other.line.send("news", {"since": 2030})
        await other.line.send("mark", {"name": "never sent"})
        assert "utter_ticket" in await other.press("0")


async def test_a_voice_that_fails_leaves_no_caller_in_silence(office):
    office.voice.failure = SpeechError("Rime is down.")
    async with office.call() as caller:
        assert "something went wrong" in caller.line.said[0]


def test_a_tone_crosses_the_line_in_frames_and_keeps_its_pitch():
    tone = (8000 * np.sin(2 * np.pi * 1000 * np.arange(22_050) / 22_050)).astype("<i2")
    mulaw, inbound = Outbound(22_050).to_mulaw(tone.tobytes(), last=True), Inbound()
    pcm = b"".join(inbound.to_pcm(mulaw[at : at + 160]) for at in range(0, len(mulaw) + 160, 160))
    strength = np.abs(np.fft.rfft(np.frombuffer(pcm, "<i2"))) / 8000
    assert (len(pcm), strength.argmax()) == (32_000, 1000)
    assert strength[1000] == pytest.approx(8000, rel=0.03)
    assert strength[4000:].max() < 20


@pytest.mark.parametrize("typed", ["+44 20 7946 0001", "+44 (0)20 7946-0001", "+442079460001"])
def test_a_number_is_taken_as_people_write_it(typed):
    assert Settings.from_env(bank_transfer_number=typed).bank_transfer_number == BANK_DESK


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "RECOURSE_PHONE_URL"),
        ({"RECOURSE_PHONE_URL": "http://bank.example"}, "https"),
        ({"RECOURSE_BANK_TRANSFER_NUMBER": "020 7946 0001"}, "country code"),
        ({"RECOURSE_SMS_FROM": "Northmere"}, "TWILIO_ACCOUNT_SID"),
        ({"RECOURSE_PHONE_URL": "https://a.example", "TWILIO_AUTH_TOKEN": "t"}, "CHANNEL_TOKEN"),
    ],
)
def test_it_does_not_start_on_a_bad_setting(monkeypatch, given, cause):
    for name, value in given.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=cause):
        phone()
