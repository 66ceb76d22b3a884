"""Drive the system's Firefox over WebDriver BiDi, since Playwright drives only its own build."""

import json
import subprocess
import time
from contextlib import contextmanager

import websocket

SECONDS = 90


class Page:
    """A tab. `.errors` lists its console's errors, and `.requests` the URLs that it asked for."""

    def __init__(self, socket):
        self.socket, self.sent, self.errors, self.requests = socket, 0, [], []
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        events = ["log.entryAdded", "network.beforeRequestSent"]
        self.send("session.subscribe", events=events, contexts=[self.context])

    def send(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv()))["type"] == "event":
            self._note(reply["params"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def _note(self, event):
        if "request" in event:
            self.requests.append(event["request"]["url"])
        elif event["level"] == "error":
            self.errors.append(event["text"])

    def resize(self, viewport):
        self.send("browsingContext.setViewport", context=self.context, viewport=viewport)

    def goto(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def _evaluate(self, expression):
        target = {"context": self.context}
        done = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"]

    def call(self, function, *arguments):
        """Call a JavaScript function in the page, and return its value."""
        called = f"Promise.resolve(({function})(...{json.dumps(arguments)}))"
        return json.loads(self._evaluate(f"{called}.then(v => JSON.stringify(v ?? null))")["value"])

    def wait_for_text(self, selector, text):
        end = time.monotonic() + SECONDS
        while text not in (seen := self.call("s => document.querySelector(s).innerText", selector)):
            assert time.monotonic() < end, seen
            time.sleep(0.1)

    def _perform(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def click(self, selector):
        self.call("s => document.querySelector(s).scrollIntoView({block: 'center'})", selector)
        origin = {
            "type": "element",
            "element": self._evaluate(f"document.querySelector({selector!r})"),
        }
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._perform(
            "pointer", [{"type": "pointerMove", "x": 0, "y": 0, "origin": origin}, *presses]
        )

    def type(self, keys):
        self._perform("key", [{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")])


@contextmanager
def launch(program, profile):
    """Start a headless Firefox in the folder `profile`, and yield a Page."""
    command = [program, "--headless", "--remote-debugging-port=0", "--profile", profile]
    with (profile / "log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
    try:
        address = profile / "WebDriverBiDiServer.json"
        while not (address.exists() and address.read_text()):
            assert process.poll() is None, (profile / "log").read_text()
            time.sleep(0.1)
        url = "ws://{ws_host}:{ws_port}/session".format(**json.loads(address.read_text()))
        yield Page(websocket.create_connection(url, SECONDS, suppress_origin=True))
    finally:
        process.terminate()
        process.wait()
