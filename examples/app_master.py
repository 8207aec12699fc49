#!/usr/bin/env python3
"""An application master that runs a command COUNT times, each in a container with its number in TASK.

The head keeps all that must outlive it: each container is named after its task, and the memo lists the tasks that
have ended. So a master that is started again runs nothing twice. duccbook/applications.md describes the calls.
"""
import argparse
import http.client
import http.server
import json
import os
import socket
import ssl
import sys
import threading
import time
import urllib.error
import urllib.request

LOST_THROUGH_NO_FAULT = (-100, -102)  # aborted, preempted


class Refused(Exception):
    def __init__(self, status, detail):
        super().__init__(detail)
        self.status = status


class Head:
    def __init__(self):
        self.url = "{DUCC_APP_URL}/api/v1/applications/{DUCC_APP_ID}/master/".format_map(os.environ)
        self.headers = {"Authorization": "Bearer " + os.environ["DUCC_APP_TOKEN"], "Content-Type": "application/json"}
        tls = ssl.create_default_context(cadata=os.environ["DUCC_APP_CERT"] or None)
        self.opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls))

    def call(self, method, route, **body):
        """Every call is safe to repeat, so this waits for a head that is away."""
        request = urllib.request.Request(self.url + route, json.dumps(body).encode(), self.headers, method=method)
        while True:
            try:
                with self.opener.open(request, timeout=60) as response:
                    return json.loads(response.read() or "null")
            except urllib.error.HTTPError as refusal:
                if refusal.code < 500:
                    raise Refused(refusal.code, json.load(refusal)["detail"]) from None
                trouble = refusal
            except (OSError, http.client.HTTPException) as silence:
                trouble = silence
            print("waiting for the head:", trouble)
            time.sleep(1)


class Master:
    def __init__(self, head, options):
        self.head = head
        self.options = options
        self.running = {}  # each task's container
        self.succeeded = set()
        self.failed = set()

    def waiting(self):
        return sorted(set(range(self.options.count)) - set(self.running) - self.succeeded - self.failed)

    def summary(self):
        return f"{len(self.succeeded)} of {self.options.count} tasks succeeded, {len(self.failed)} failed"

    def run(self, host, port):
        url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        found = self.head.call("POST", "register", host=host, port=port, tracking_url=url)
        self.succeeded, self.failed = map(set, json.loads(found["memo"] or "[[], []]"))
        self.running = {int(container["name"]): container["id"] for container in found["containers"] if container["name"]}
        print(f"attempt {os.environ['DUCC_APP_ATTEMPT']} found {len(self.running)} containers running")
        unused = [container for container in found["containers"] if not container["name"]]
        answer = {"response_id": 0, "allocated": unused, "completed": found["completed"]}
        while True:
            for container in answer["completed"]:
                self.note_end(container)
            for container in answer["allocated"]:
                self.use(container)
            if not self.running and not self.waiting():
                return self.finish("FAILED" if self.failed else "SUCCEEDED", self.summary())
            try:
                answer = self.allocate(answer["response_id"])
            except Refused as refusal:
                return self.finish("FAILED", str(refusal))

    def allocate(self, response_id):
        ask = {
            "count": len(self.waiting()),
            "resources": {"memory": self.options.memory, "cpus": self.options.cpus},
            "hosts": self.options.prefer,
        }
        return self.head.call(
            "POST", "allocate", response_id=response_id, asks=[ask], wait="20s",
            progress=(len(self.succeeded) + len(self.failed)) / self.options.count,
            memo=json.dumps([sorted(self.succeeded), sorted(self.failed)]))

    def use(self, container):
        route = f"containers/{container['id']}"
        waiting = self.waiting()
        if not waiting:
            self.head.call("DELETE", route)
            return
        task = waiting[0]
        launch = {"command": self.options.command, "environment": {"TASK": str(task)}}
        try:
            self.head.call("PUT", route, name=str(task), launch=launch)
        except Refused as refusal:
            if refusal.status != 409:  # It was taken back before it could be used.
                raise
            return
        self.running[task] = container["id"]
        print(f"task {task} runs in container {container['id']} on {container['node']}")

    def note_end(self, container):
        if not container["name"]:
            return
        task, status = int(container["name"]), container["exit_status"]
        print(f"task {task} ended with {status} {container['diagnostics']}".rstrip())
        if self.running.get(task) == container["id"]:  # The last master may have launched it again already.
            del self.running[task]
        if status not in LOST_THROUGH_NO_FAULT:
            (self.succeeded if status == 0 else self.failed).add(task)

    def finish(self, status, diagnostics):
        self.head.call("POST", "finish", status=status, diagnostics=diagnostics)
        print(diagnostics)


def serve_status(master):
    """The page behind the tracking URL. Returns its host and port."""

    class Page(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(f"{master.summary()}, {len(master.running)} are running\n".encode())

    class Server(http.server.ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in os.environ["DUCC_IP"] else socket.AF_INET

    server = Server((os.environ["DUCC_IP"], 0), Page)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[:2]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--count", type=int, default=20, help="how many tasks")
    parser.add_argument("--memory", default="32M", help="of each container")
    parser.add_argument("--cpus", default="0.1", help="of each container")
    parser.add_argument("--prefer", action="append", default=[], metavar="NODE", help="try this node first")
    parser.add_argument("command", nargs="+", help="give it after --")
    options = parser.parse_args()
    if "DUCC_APP_TOKEN" not in os.environ:
        parser.error("start this with `ducc app submit`")
    master = Master(Head(), options)
    try:
        master.run(*serve_status(master))
    except Refused as refusal:
        sys.exit(f"the head refused: {refusal}")


if __name__ == "__main__":
    main()
