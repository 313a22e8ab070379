"""`python -m bench.claude`: records the prompts that Claude would get, and replays answers to them.

`serve` stands in for the API on loopback, for ANTHROPIC_BASE_URL. It adds each new prompt to
PROMPTS, as {"digest", "system", "user", "schema"}, and fails the call unless ANSWERS has a line
{"digest", "answer"} for it. `score` says which answers would be used. Both files are JSON lines.
"""

import argparse
import hashlib
import json
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from recourse.understanding import topics
from recourse.understanding.claude.answers import NONE, Words, reading_of
from recourse.understanding.claude.client import UnusableAnswerError
from recourse.understanding.claude.shortlist import Shortlist
from recourse.understanding.reading import Context


def by_digest(path: Path) -> dict[str, Any]:
    lines = path.read_bytes().splitlines() if path.exists() else []
    return {row["digest"]: row for row in map(json.loads, filter(bytes.strip, lines))}


def text_of(row: dict[str, Any]) -> str:
    return row["answer"] if isinstance(row["answer"], str) else json.dumps(row["answer"])


def stand_in(prompts: Path, answers: Path, port: int) -> HTTPServer:
    recorded = set(by_digest(prompts))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sent = json.loads(self.rfile.read(int(self.headers["content-length"])))
            prompt = {
                "system": sent["system"][0]["text"],
                "user": sent["messages"][0]["content"],
                "schema": sent["output_config"]["format"]["schema"],
            }
            digest = hashlib.sha256(json.dumps(prompt).encode()).hexdigest()[:16]
            if digest not in recorded:
                recorded.add(digest)
                with prompts.open("a") as file:
                    print(json.dumps({"digest": digest} | prompt), file=file)
            row = by_digest(answers).get(digest)
            content = [{"type": "text", "text": text_of(row)}] if row else []
            body = json.dumps({"type": "message", "content": content, "stop_reason": "end_turn"})
            self.send_response(200 if row else 503)
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(body.encode())
            print(digest, "replayed" if row else "unanswered", flush=True)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    return HTTPServer(("127.0.0.1", port), Handler)


def verdict(prompt: dict[str, Any], answer: str) -> str:
    turn, flows = json.loads(prompt["user"]), prompt["schema"]["properties"]["guess"]["enum"]
    context = Context(tuple(line for line, flow in topics.FILE.items() if flow in flows))
    try:
        reading_of(answer, Words(turn["caller_said"], turn["caller_said"]), Shortlist(), context)
    except UnusableAnswerError as error:
        return str(error)
    given = json.loads(answer)
    parts = (*given["requests"], *given["questions"])
    picks = {str(p.get(key, NONE)).lower() for p in parts for key in ("pick", "replacement_pick")}
    shown = {row["label"] for rows in turn.get("records", {}).values() for row in rows}
    return "used" if picks <= {NONE, "", *shown} else "used, less a pick that was not shown"


def score(prompts: Path, answers: Path) -> dict[str, str]:
    given = by_digest(answers)
    return {
        digest: verdict(prompt, text_of(given[digest])) if digest in given else "unanswered"
        for digest, prompt in by_digest(prompts).items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["serve", "score"])
    parser.add_argument("prompts", type=Path)
    parser.add_argument("answers", type=Path)
    parser.add_argument("--port", type=int, default=0)
    given = parser.parse_args()
    if given.command == "serve":
        with stand_in(given.prompts, given.answers, given.port) as server:
            print(f"ANTHROPIC_BASE_URL=http://127.0.0.1:{server.server_port}", flush=True)
            with suppress(KeyboardInterrupt):
                server.serve_forever()
        return
    if missing := [path for path in (given.prompts, given.answers) if not path.is_file()]:
        parser.error(f"there is no file {missing[0]}")
    verdicts = score(given.prompts, given.answers)
    for digest, outcome in verdicts.items():
        print(digest, outcome)
    print(json.dumps(Counter(verdicts.values())))


if __name__ == "__main__":
    main()
