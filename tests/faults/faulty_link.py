"""A way to a server on loopback that fails once the server has sent so many bytes."""

import socket
import threading
from contextlib import AbstractContextManager, suppress

from toolkit.servers import HOST

# A short reply arrives whole or not at all.
SEGMENT = 4096


class FaultyLink(AbstractContextManager):
    """`fault` runs in place of passing on the rest, and is given the link."""

    def __init__(self, port, after, fault):
        self._target, self._left, self._fault = port, after, fault
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self.failed = threading.Event()
        self._silent = False
        self._sockets = []
        self._lock = threading.Lock()
        threading.Thread(target=self._accept, daemon=True).start()

    def __exit__(self, *_):
        self._listener.shutdown(socket.SHUT_RDWR)
        self.hang_up()
        for each in [self._listener, *self._sockets]:
            each.close()

    def hang_up(self):
        self._silent = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def fall_silent(self):
        """Connections are still accepted, as they are for a server that is frozen."""
        self._silent = True

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                self._sockets.append(client)
                if not self._silent:
                    server = socket.create_connection((HOST, self._target))
                    self._sockets.append(server)
                    for way in ((client, server, False), (server, client, True)):
                        way[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        threading.Thread(target=self._carry, args=way, daemon=True).start()

    def _carry(self, source, sink, counted):
        with suppress(OSError):
            while (data := source.recv(1 << 16)) and not self._silent:
                with self._lock:
                    allowed = self._left if counted and 0 <= self._left < len(data) else None
                    self._left -= len(data) if counted else 0
                if allowed is not None:
                    allowed -= allowed % SEGMENT
                    sink.sendall(data[:allowed])
                    self.failed.set()
                    self._fault(self)
                    data = b"" if self._silent else data[allowed:]
                sink.sendall(data)
        if not self._silent:
            with suppress(OSError):
                sink.shutdown(socket.SHUT_RDWR)
