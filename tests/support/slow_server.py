import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

PAUSE_SECONDS = 0.02


class _Handler(BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            for pieces in self.server.replies:
                self.server.heard.append(self.request.recv(65536))
                for piece in pieces:
                    self.request.sendall(piece)
                    if self.server.closing.wait(PAUSE_SECONDS):
                        return
            self.server.closing.wait()


def byte_by_byte(text):
    return [bytes([byte]) for byte in text]


@contextmanager
def slow_server(*replies):
    """Answers a connection's requests in turn, each with its pieces, and a pause after each."""
    with ThreadingTCPServer(("127.0.0.1", 0), _Handler) as server:
        server.replies, server.heard, server.closing = replies, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
