"""One call to Anthropic's Messages API, and why one failed."""

from __future__ import annotations

import json
import logging
from typing import TYPE_CHECKING

from recourse.outbound import network_fault

if TYPE_CHECKING:
    from anthropic.types import OutputConfigParam

DEFAULT_MODEL = "claude-sonnet-5-5"
_MAX_TOKENS = 2048  # Thinking counts against this, and not every model lets it be turned off.
_MODELS_WITHOUT_EFFORT = ("claude-haiku-4", "claude-sonnet-4-5")
_STATUS_CAUSES = {
    401: "the API key was rejected",
    403: "the API key lacks permission",
    404: "there is no such model",
    429: "rate limited",
    529: "overloaded",
}
_STOP_CAUSES = {"refusal": "it refused", "max_tokens": "its answer was cut off"}

logger = logging.getLogger(__name__)


class UnusableAnswerError(Exception):
    """Its message is the cause, and holds none of the answer."""


class Claude:
    """Keeps its connections open, so use one instance on one event loop."""

    def __init__(
        self, api_key: str, model: str, timeout: float, base_url: str | None = None
    ) -> None:
        import anthropic  # Slow to import, and of no use without a key.

        self.timeout, self._model = timeout, model
        self._client: anthropic.AsyncAnthropic | None = None
        try:
            # Made here, since the SDK's own prints a traceback when it is left half built.
            http = anthropic.DefaultAsyncHttpxClient()
            self._client = anthropic.AsyncAnthropic(
                api_key=api_key, base_url=base_url, timeout=timeout, max_retries=0, http_client=http
            )
            self._messages = self._client.messages
        except Exception as error:  # Claude is optional: no failure may stop a start.
            logger.warning("Claude will not be asked: %s.", network_fault(error))

    @property
    def is_usable(self) -> bool:
        return self._client is not None

    async def ask(self, prefix: str, turn: str, schema: dict[str, object]) -> str:
        """The answer's text. `prefix` is cached, so it must be the same for every turn."""
        config: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
        if not self._model.startswith(_MODELS_WITHOUT_EFFORT):
            config["effort"] = "low"
        message = await self._messages.create(
            model=self._model,
            max_tokens=_MAX_TOKENS,
            system=[{"type": "text", "text": prefix, "cache_control": {"type": "ephemeral"}}],
            messages=[{"role": "user", "content": turn}],
            output_config=config,
        )
        if (stop := message.stop_reason) != "end_turn":
            raise UnusableAnswerError(_STOP_CAUSES.get(str(stop), f"it stopped with {stop}"))
        return "".join(block.text for block in message.content if block.type == "text")

    async def close(self) -> None:
        if self._client:
            await self._client.close()


def cause_of(error: Exception) -> str:
    """In our own words, because the vendor's message may quote the request."""
    import anthropic

    match error:
        case UnusableAnswerError():
            return str(error)
        case TimeoutError() | anthropic.APITimeoutError():
            return "timed out"
        case anthropic.APIStatusError(status_code=status):
            return f"{_STATUS_CAUSES.get(status, 'the request failed')} (HTTP {status})"
        case anthropic.APIConnectionError():
            return "could not connect"
        case json.JSONDecodeError() | AttributeError():
            return "its answer was malformed"
    return f"unexpected {type(error).__name__}"
