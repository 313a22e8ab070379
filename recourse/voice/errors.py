from websockets.exceptions import InvalidProxy, WebSocketException

from recourse.errors import RecourseError

# All that opening a socket can raise: ImportError is for a SOCKS proxy, ValueError for a bad port.
CONNECTION_FAILURES = (OSError, WebSocketException, ImportError, ValueError)


class SpeechError(RecourseError):
    """Hearing or speaking failed."""


class ModelUnavailable(SpeechError):
    """A local model is not on disk, and could not be fetched."""


def cause_of(error: Exception) -> str:
    """Why there is no connection. An error's own text can hold a key or a proxy's password."""
    if isinstance(error, ImportError):
        return "a SOCKS proxy is set, and support for it is not installed"
    if isinstance(error, InvalidProxy):
        return "the proxy's address is not valid"
    return type(error).__name__
