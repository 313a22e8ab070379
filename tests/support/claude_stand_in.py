"""A loopback stand-in for Anthropic's Messages API, strict about what the real one rejects.

Written from the vendor's SDK types and published error reference. It has never been compared with
the live service.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

API_KEY = "sk-ant-stand-in"
MIN_CACHED_TOKENS = 512
MODELS_WITH_EFFORT = {"claude-sonnet-5-5", "claude-haiku-5-5"}
MODELS = MODELS_WITH_EFFORT | {"claude-haiku-4-5"}

_FIELDS = {"model", "max_tokens", "messages", "system", "output_config", "metadata"}
_SCHEMA_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum"}
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    403: "permission_error",
    404: "not_found_error",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    content_type: str = "application/json"
    trickles: bool = False  # sends a byte now and then, and never finishes


def answer(*requests, questions=(), stance="none", signals=(), guess="none"):
    fields = {"requests": requests, "questions": questions, "stance": stance, "signals": signals}
    return message(json.dumps(fields | {"guess": guess}))


def request(words, flow="none", **fields):
    unset = ("link", "pick", "pointer", "reason", "remedy", "condition", "replacement_pick")
    plain = {"words": words, "flow": flow, "role": "wanted", "replacement_words": ""}
    return plain | dict.fromkeys(unset, "none") | {"testifies": False} | fields


def label_of(turn, kind, name):
    """The label under which a record with that name in it was shown."""
    return next(row["label"] for row in turn["records"][kind] if name in str(row))


def message(text, stop_reason="end_turn"):
    body = {
        "id": "msg_stand_in",
        "type": "message",
        "role": "assistant",
        "model": "claude-sonnet-5-5",
        "content": [
            {"type": "thinking", "thinking": "", "signature": "c2ln"},
            {"type": "text", "text": text},
        ],
        "stop_reason": stop_reason,
        "stop_sequence": None,
        "usage": {"input_tokens": 40, "output_tokens": 20},
    }
    return Reply(200, json.dumps(body).encode())


def error(status, text="Something went wrong."):
    body = {"type": "error", "error": {"type": _ERROR_TYPES[status], "message": text}}
    return Reply(status, json.dumps(body).encode())


def trickle():
    return Reply(200, b" " * 100_000, trickles=True)


class ClaudeStandIn:
    """Answers valid requests from `replies` in order, and then with `usually`.

    A reply may be a function of the turn that was sent.
    """

    def __init__(self, *replies, usually=None):
        self.replies, self.usually = deque(replies), usually or answer()
        self.requests = []
        self.cache_hits = 0
        self.stopping = threading.Event()
        self._cached = set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def turns(self):
        return [json.loads(sent["messages"][-1]["content"]) for sent in self.requests]

    def answer(self, path, headers, request):
        self.requests.append(request)
        if headers["authorization"] != f"Bearer {API_KEY}" and headers["x-api-key"] != API_KEY:
            return error(401, "invalid API key")
        if path != "/v1/messages" or request.get("model") not in MODELS:
            return error(404)
        if fault := next(_faults(headers, request), None):
            return error(400, fault)
        self._use_cache(request)
        reply = self.replies.popleft() if self.replies else self.usually
        return reply(self.turns[-1]) if callable(reply) else reply

    def _use_cache(self, request):
        system = request.get("system")
        if not isinstance(system, list) or "cache_control" not in system[-1]:
            return
        # A word is at least one token, so this errs on the side of a miss.
        if sum(len(block["text"].split()) for block in system) >= MIN_CACHED_TOKENS:
            prefix = json.dumps([request["model"], request.get("output_config"), system])
            self.cache_hits += prefix in self._cached
            self._cached.add(prefix)


def _faults(headers, request):
    if not headers["anthropic-version"]:
        yield "anthropic-version: header is required"
    for field in request.keys() - _FIELDS:
        yield f"{field}: not permitted"
    if not isinstance(request.get("max_tokens"), int):
        yield "max_tokens: field required"
    messages = request.get("messages")
    if not messages or messages[-1]["role"] != "user" or not messages[-1]["content"]:
        yield "messages: must end with a user message that has content"
    config = request.get("output_config", {})
    if "effort" in config and request["model"] not in MODELS_WITH_EFFORT:
        yield "output_config.effort: not supported by this model"
    if "format" in config:
        yield from _schema_faults(config["format"]["schema"])


def _schema_faults(schema):
    for keyword in schema.keys() - _SCHEMA_KEYWORDS:
        yield f"schema: {keyword} is not supported"
    if schema["type"] == "object" and schema.get("additionalProperties") is not False:
        yield "schema: additionalProperties must be false"
    if set(schema.get("required", ())) != set(schema.get("properties", ())):
        yield "schema: optional fields are limited, so this stand-in takes none"
    for child in (*schema.get("properties", {}).values(), schema.get("items")):
        if child:
            yield from _schema_faults(child)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = self.server.stand_in.answer(self.path, self.headers, request)
        self.send_response(reply.status)
        self.send_header("content-type", reply.content_type)
        self.send_header("content-length", str(len(reply.body)))
        self.end_headers()
        try:
            while reply.trickles and not self.server.stand_in.stopping.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(reply.body)
        except ConnectionError:
            pass  # The client gave up, as it should on a trickle.

    def log_message(self, *_):
        pass
