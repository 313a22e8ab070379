"""Between a line's 8 kHz mu-law, and the PCM of ears and voices."""

from __future__ import annotations

import audioop

import numpy as np
import soxr

LINE_RATE = 8000

# A windowed sinc that doubles the rate. soxr's streams hold back a tenth of a second.
_TAPS = np.sinc(np.arange(-31, 32) / 2) * np.kaiser(63, 6)


class Inbound:
    def __init__(self) -> None:
        self._earlier = np.zeros(len(_TAPS) - 1)

    def to_pcm(self, mulaw: bytes) -> bytes:
        if not mulaw:
            return b""
        spread = np.zeros(2 * len(mulaw))
        spread[::2] = np.frombuffer(audioop.ulaw2lin(mulaw, 2), np.int16)
        samples = np.concatenate([self._earlier, spread])
        self._earlier = samples[len(spread) :]
        return np.convolve(samples, _TAPS, "valid").clip(-32768, 32767).astype("<i2").tobytes()


class Outbound:
    """For one sentence."""

    def __init__(self, sample_rate: int) -> None:
        self._resampler = soxr.ResampleStream(sample_rate, LINE_RATE, 1, "int16")

    def to_mulaw(self, pcm: bytes, *, last: bool = False) -> bytes:
        samples = self._resampler.resample_chunk(np.frombuffer(pcm, "<i2"), last)
        return audioop.lin2ulaw(samples.tobytes(), 2)
