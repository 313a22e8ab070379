"""Serves the bot on loopback. The bench starts it."""

from __future__ import annotations

import argparse
from pathlib import Path

import httpx
import uvicorn
from fastapi import FastAPI

from bench.voice.pipecat_bot.bot import Bot
from bench.voice.stack import LIMITS
from recourse.voice.local.piper import Piper
from recourse.voice.local.whisper import Whisper


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.voice.pipecat_bot")
    parser.add_argument("port", type=int)
    parser.add_argument("assistant_url")
    parser.add_argument("whisper_folder", type=Path)
    parser.add_argument("piper_file", type=Path)
    parser.add_argument("names", nargs="*", help="for Whisper's prompt")
    given = parser.parse_args()
    assistant = httpx.AsyncClient(
        base_url=given.assistant_url, timeout=30, limits=LIMITS, trust_env=False
    )
    bot = Bot(Whisper(given.whisper_folder), given.names, assistant, Piper(given.piper_file))
    app = FastAPI()
    app.add_api_route("/health", lambda: "ok")
    app.add_api_route("/settings", bot.settings)
    app.add_api_websocket_route("/call", bot.take_call)
    uvicorn.run(app, host="127.0.0.1", port=given.port, log_level="warning")


if __name__ == "__main__":
    main()
