"""A TCP balancer on loopback. Unlike the proxy, it leaves TLS and HTTP/2 alone."""

import contextlib
import select
import socket
import threading


class Balancer:
    def __init__(self, port):
        self._port, self._listener = port, socket.create_server(("127.0.0.1", 0))
        self.server_port = self._listener.getsockname()[1]
        self._opened, self._stalled = 0, range(0)
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._listener.close()

    def stall(self, spared=0, new_ones_too=False):
        """The open connections are acknowledged, but never answered again. berth's first one is the Lease's."""
        self._stalled = range(spared, 10**9 if new_ones_too else self._opened)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=(client, self._opened), daemon=True).start()
                self._opened += 1

    def _relay(self, client, number):
        with contextlib.suppress(OSError), client, socket.create_connection(("127.0.0.1", self._port)) as server:
            while True:
                for end in select.select([client] if number in self._stalled else [client, server], [], [], 1)[0]:
                    if not (data := end.recv(65536)):
                        return
                    if number not in self._stalled:
                        (server if end is client else client).sendall(data)
