"""The cascade pipeline of Pipecat's own project template, with its default turn detection."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import httpx
from fastapi import WebSocket
from pipecat.audio.turn.smart_turn.base_smart_turn import SmartTurnParams
from pipecat.audio.turn.smart_turn.local_smart_turn_v3 import LocalSmartTurnAnalyzerV3
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VADParams
from pipecat.frames.frames import OutputTransportMessageUrgentFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.turns.user_stop import TurnAnalyzerUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from bench.voice.pipecat_bot.services import (
    TRANSCRIPT_WAIT_SECONDS,
    AssistantService,
    PiperService,
    WhisperService,
)
from bench.voice.pipecat_bot.wire import Wire
from recourse.voice.hearing import SAMPLE_RATE
from recourse.voice.local.piper import Piper
from recourse.voice.local.whisper import Whisper


@dataclass(frozen=True)
class Bot:
    whisper: Whisper
    names: Sequence[str]
    assistant: httpx.AsyncClient
    piper: Piper

    def settings(self) -> dict[str, str]:
        packages = ("pipecat-ai", "faster-whisper", "ctranslate2", "piper-tts", "onnxruntime")
        chunk_ms = 10 * FastAPIWebsocketParams().audio_out_10ms_chunks
        return {
            "versions": ", ".join(f"{name} {version(name)}" for name in packages),
            "transport": f"FastAPI websocket, PCM in at {SAMPLE_RATE} Hz, "
            f"out at {self.piper.sample_rate} Hz in {chunk_ms} ms chunks",
            "voice detection": f"Silero, {VADParams()}",
            "turn detection": f"Smart Turn v3, {SmartTurnParams()}, "
            f"user_turn_stop_timeout={LLMUserAggregatorParams().user_turn_stop_timeout}",
            "recogniser": "our Whisper and names, a segment at a time, final transcripts, "
            f"ttfs_p99_latency={TRANSCRIPT_WAIT_SECONDS}",
            "replies": "our assistant over REST, on a store of its own",
            "voice": "our Piper, by sentence and then by clause, with no audio kept",
        }

    async def take_call(self, socket: WebSocket) -> None:
        await socket.accept()
        assistant = AssistantService(
            self.assistant, (await socket.receive_json())["customer_token"]
        )
        await assistant.converse("/session_start")
        transport = FastAPIWebsocketTransport(
            socket,
            FastAPIWebsocketParams(
                audio_in_enabled=True, audio_out_enabled=True, serializer=Wire()
            ),
        )
        context = LLMContextAggregatorPair(LLMContext(), user_params=await _turn_taking())
        stages = [
            transport.input(),
            WhisperService(self.whisper, self.names),
            context.user(),
            assistant,
            PiperService(self.piper),
            transport.output(),
            context.assistant(),
        ]
        rates = PipelineParams(
            audio_in_sample_rate=SAMPLE_RATE, audio_out_sample_rate=self.piper.sample_rate
        )
        worker = PipelineWorker(Pipeline(stages), params=rates, enable_rtvi=False)
        runner = WorkerRunner(handle_sigint=False)

        async def say_ready(*_: object) -> None:
            await worker.queue_frame(OutputTransportMessageUrgentFrame({"type": "ready"}))

        async def hang_up(*_: object) -> None:
            await runner.cancel()

        worker.add_event_handler("on_pipeline_started", say_ready)
        transport.add_event_handler("on_client_disconnected", hang_up)
        await runner.add_workers(worker)
        await runner.run()


async def _turn_taking() -> LLMUserAggregatorParams:
    stop = TurnAnalyzerUserTurnStopStrategy(turn_analyzer=await _warm_smart_turn())
    return LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(),
        user_turn_strategies=UserTurnStrategies(stop=[stop]),
        empty_user_turn=None,  # Its remedy is a prompt, which only an LLM could follow.
    )


async def _warm_smart_turn() -> LocalSmartTurnAnalyzerV3:
    """Each call loads the model anew, and its first run is the slowest."""
    analyzer = LocalSmartTurnAnalyzerV3()
    analyzer.set_sample_rate(SAMPLE_RATE)
    analyzer.append_audio(bytes(2 * SAMPLE_RATE), is_speech=True)
    await analyzer.analyze_end_of_turn()
    analyzer.clear()
    return analyzer
