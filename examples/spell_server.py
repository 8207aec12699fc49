#!/usr/bin/env python3
"""The corrector of spell_worker.py as an HTTP service, so that many jobs share one vocabulary.

    spell_server.py [TEXT_FILE...]

It listens on DUCC_IP and DUCC_PORT once it has learned. GET /health answers 200, and POST /correct answers
with its body corrected.
"""

import os
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

sys.dont_write_bytecode = True  # Leaves no cache in the installation.
from spell_worker import load, serve


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path == "/health":
            self.answer(HTTPStatus.OK, f"knows {len(vocabulary)} words")
        else:
            self.answer(HTTPStatus.NOT_FOUND, "only /health can be read")

    def do_POST(self) -> None:
        if self.path != "/correct":
            return self.answer(HTTPStatus.NOT_FOUND, "post text to /correct")
        text = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(errors="replace")
        result = serve({"index": 0, "item": text}, vocabulary)
        if "error" in result:
            self.answer(HTTPStatus.UNPROCESSABLE_ENTITY, result["error"])
        else:
            self.answer(HTTPStatus.OK, result["output"]["corrected"])

    def answer(self, status: HTTPStatus, text: str) -> None:
        body = f"{text}\n".encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_request(self, code="-", size="-") -> None:
        """Checks would fill the log."""
        if self.path != "/health":
            super().log_request(code, size)


if __name__ == "__main__":
    vocabulary = load(sys.argv[1:])
    address = os.environ.get("DUCC_IP", "127.0.0.1"), int(os.environ.get("DUCC_PORT", 8000))
    ThreadingHTTPServer(address, Handler).serve_forever()
