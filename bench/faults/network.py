"""An httpx transport that loses, delays, doubles and damages what passes through it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import get_args

import httpx
import orjson

from bench.faults.evidence import Content, Key, Wait
from bench.faults.server import Reply, Server, problem
from bench.faults.world import World
from lib.records import Capability

TIMEOUT_SECONDS = 2
FAULTS = (
    "request lost",
    "reply lost",
    "delivered late",
    "delivered twice",
    "slow reply",
    "5xx after a commit",
    "turned away",
    "garbage",
    "bare 404",
)
GARBAGE = (
    b"",
    b"null",
    b"{}",
    b"\xff\xfe\x00",
    b"<html>Service restored</html>",
    b'{"outcome": "recorded"}',
    b'{"outcome": "recorded", "case": {"reference": "NB-DSP-00000000"}}',
)


class Network(httpx.BaseTransport):
    _world: World
    _server: Server

    def reset(self, world: World, server: Server) -> None:
        self._world, self._server = world, server
        self._replies: dict[str, Reply] = {}

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        if request.url.path == "/capabilities":
            return httpx.Response(200, json={"capabilities": get_args(Capability)})
        world, writes = self._world, request.method == "POST"
        world.step("before sending")
        if writes:
            key = request.headers["Idempotency-Key"]
            self._witness_write(key, request.content)
            serve = partial(self._server.submit, key, request.content)
        else:
            key = request.url.path.rpartition("/")[2]
            self._witness_lookup(key)
            serve = partial(self._server.look_up, key, request.url.params["customer_id"])
        reply = self._carry(serve, writes)
        world.step("before reading a reply")
        self._witness_reply(key, reply)
        headers = {"Retry-After": str(reply.retry_after)} if reply.retry_after else None
        return httpx.Response(reply.status, headers=headers, stream=httpx.ByteStream(reply.body))

    def _carry(self, serve: Callable[[], Reply], writes: bool) -> Reply:
        world, luck = self._world, self._world.random
        if world.suffering("service down"):
            world.note("service down")
            raise httpx.ConnectError("refused")
        if not writes and world.suffering("lookups down"):
            world.note("lookups down")
            return problem(503, "unavailable", luck.choice((0, 0, 3)))
        if not world.mishap(world.network_rate):
            return serve()

        world.note(fault := luck.choice(FAULTS))
        if writes and fault in ("delivered late", "delivered twice"):
            self._deliver_later(serve)
        match fault:
            case "request lost" | "delivered late":
                world.scheduler.sleep(TIMEOUT_SECONDS)
                raise httpx.ReadTimeout("no reply")
            case "reply lost":
                serve()
                raise httpx.RemoteProtocolError("closed")
            case "slow reply":
                reply = serve()
                world.scheduler.sleep(luck.uniform(0, TIMEOUT_SECONDS))
                return reply
            case "5xx after a commit":
                serve()
                return problem(luck.choice((500, 502, 503, 504)), "unavailable")
            case "turned away":
                status = luck.choice((408, 409, 429))
                if writes and status == 409:
                    self._deliver_later(serve)
                return problem(status, "try_later", luck.choice((1, 5, 20)))
            case "garbage":
                return self._damaged(serve() if world.chance(0.7) else Reply(200, b""))
            case "bare 404":
                return Reply(404, b"<html>Not Found</html>")
        return serve()

    def _deliver_later(self, serve: Callable[[], Reply]) -> None:
        def deliver() -> None:
            serve()

        self._world.scheduler.spawn("network", deliver, self._world.random.expovariate(1 / 6))

    def _damaged(self, reply: Reply) -> Reply:
        """Nonsense, half a body, or the answer that was meant for another customer."""
        strays = [
            other.body
            for whose, other in self._replies.items()
            if reply.shows and whose.encode() + b'"' not in reply.body
        ]
        bodies = [*GARBAGE, reply.body[: len(reply.body) // 2], *strays * 4]
        return Reply(reply.status, self._world.random.choice(bodies))

    def _witness_write(self, digest: str, body: bytes) -> None:
        world, evidence, sent = self._world, self._world.evidence, orjson.loads(body)
        content = Content(sent["customer_id"], sent["kind"], sent["subject_id"], sent["payload"])
        world.note("resend" if digest in evidence.keys else "write", sent["label"], digest[:8])
        if digest in evidence.keys:
            if evidence.keys[digest].content != content:
                evidence.breach("retry_is_no_amendment", f"{sent['label']} changed its payload")
            return
        for earlier in evidence.keys.values():
            over = earlier.decided_at is not None and (
                earlier.refusal or content.amends or earlier.reference in evidence.withdrawn_at
            )
            if earlier.content.about == content.about and not over:
                evidence.breach("one_key", f"{digest[:8]} was sent while {earlier.label} stood")
        evidence.keys[digest] = Key(sent["label"], content, world.now)

    def _witness_lookup(self, digest: str) -> None:
        world, task = self._world, self._world.scheduler.task
        world.note("lookup", digest[:8])
        if task.name.startswith("reconciler"):
            world.evidence.rounds.setdefault(digest, []).append((task.committed_at, world.now))

    def _witness_reply(self, digest: str, reply: Reply) -> None:
        world, task = self._world, self._world.scheduler.task
        world.note("reply", reply.status, reply.shows or reply.body[:40], reply.retry_after or "")
        if reply.shows:
            key = world.evidence.keys[digest]
            task.shown[key.label], self._replies[key.content.customer_id] = reply.shows, reply
        if reply.retry_after:
            until = world.now + reply.retry_after
            task.on_commit = lambda: world.evidence.waits.append(Wait(digest, world.now, until))
