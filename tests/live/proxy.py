"""Stands between berth and the API server, on loopback, to inject faults."""

import contextlib
import http.client
import json
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

LOSE_REPLY, LOSE_REQUEST = "lose the reply", "lose the request"
BROKEN_WEBHOOK = 500, "Internal error occurred: failed calling webhook"
NO_RIGHT = 403, 'User "berth" cannot create resource "pods/binding"'


class Proxy(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, cluster):
        super().__init__(("127.0.0.1", 0), Handler)
        self.cluster = cluster
        self.trust = ssl.create_default_context(cafile=cluster.ca_file)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(cluster.ca_file, cluster.ca_file.with_suffix(".key"))
        self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        # Given the method and the path. It may wait, and gives None, one of the faults above, or a status.
        self.fault = lambda method, path: None
        self.edit = lambda body: body  # For replies other than watches.
        self.requests = []
        self.watches = []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.drop_watches()
        self.server_close()

    def drop_watches(self):
        while self.watches:
            with contextlib.suppress(OSError):
                self.watches.pop().shutdown(socket.SHUT_RDWR)

    def writes(self):
        return [(method, path) for method, path in self.requests if method != "GET" and "/leases" not in path]

    def handle_error(self, *_):
        """Both ends hang up all the time."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    upstream = None

    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.command, self.path))
        fault = self.server.fault(self.command, self.path)
        if isinstance(fault, tuple):
            return self.answer(fault[0], json.dumps({"message": fault[1]}).encode(), {})
        if isinstance(fault, int):
            return self.answer(fault, b"injected", {"Retry-After": "1"} if fault == 429 else {})
        self.close_connection = fault is not None
        if fault == LOSE_REQUEST:
            return
        port = self.server.cluster.port
        self.upstream = self.upstream or http.client.HTTPSConnection("127.0.0.1", port, context=self.server.trust)
        headers = {name: value for name, value in self.headers.items() if name != "Accept-Encoding"}
        self.upstream.request(self.command, self.path, body, headers)
        reply = self.upstream.getresponse()
        if "watch=1" in self.path and reply.status == 200:
            self.stream(reply)
        elif fault != LOSE_REPLY:
            self.answer(reply.status, self.server.edit(reply.read()), {})

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = forward

    def answer(self, status, body, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def stream(self, reply):
        self.server.watches.append(self.upstream.sock)
        self.close_connection = True
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        while piece := reply.read1():
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))

    def log_message(self, *_):
        pass
