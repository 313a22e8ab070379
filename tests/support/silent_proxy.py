"""A loopback TCP proxy that can go silent as a network does: nothing passes, or closes."""

import socket
import threading
from contextlib import suppress


class SilentProxy:
    def __init__(self, host, port):
        self._target, self._listener = (host, port), socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._sockets, self._silenced, self._last_words = [], set(), None
        self.down = False
        threading.Thread(target=self._accept, daemon=True).start()

    def silence(self):
        """Every connection so far, for good. New ones work, unless the proxy is `down`."""
        self._silenced.update(self._sockets)

    def silence_after(self, words):
        """The next connection to send these, once the server has them."""
        self._last_words = words

    def close(self):
        for each in (self._listener, *self._sockets):
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                pair = self._listener.accept()[0], socket.create_connection(self._target)
                self._sockets += pair
                if self.down:
                    self._silenced.update(pair)
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and source not in self._silenced:
                if self._last_words and self._last_words in data:
                    self._last_words = None
                    self._silenced.update((source, sink))
                sink.sendall(data)
            if source not in self._silenced:
                sink.shutdown(socket.SHUT_WR)
