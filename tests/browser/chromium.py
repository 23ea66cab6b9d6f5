"""Drives headless Chromium over its DevTools pipe, with no network."""
import base64
import fcntl
import json
import os
import select
import subprocess
import tempfile

TIMEOUT = 120
COMMAND_PIPE, ANSWER_PIPE = 3, 4  # where Chromium expects them


class Chromium:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        their_commands, self.commands = os.pipe()
        self.answers, their_answers = os.pipe()

        def place_pipes():
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD, ANSWER_PIPE + 1) for end in (their_commands, their_answers)]
            os.dup2(ends[0], COMMAND_PIPE)
            os.dup2(ends[1], ANSWER_PIPE)

        # Its sandbox does not start as root, which CI usually is. It only ever opens the tests' own files.
        self.process = subprocess.Popen(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
             "--remote-debugging-pipe", "--disable-background-networking", "--no-proxy-server",
             "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.profile.name}", "about:blank"],
            preexec_fn=place_pipes, close_fds=False, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(their_commands)
        os.close(their_answers)
        self.unread, self.sent, self.events, self.session = b"", 0, [], None
        page = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=page, flatten=True)["sessionId"]
        for domain in "Page", "Runtime", "Network":
            self.call(domain + ".enable")
        self.call("Emulation.setDeviceMetricsOverride", width=1280, height=1000, deviceScaleFactor=1, mobile=False)

    def close(self):
        os.close(self.commands)
        self.process.wait(TIMEOUT)
        os.close(self.answers)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = select.select([self.answers], [], [], TIMEOUT)[0] and os.read(self.answers, 1 << 20)
            if not more:
                raise AssertionError("Chromium does not answer")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **parameters):
        self.sent += 1
        message = {"id": self.sent, "method": method, "params": parameters}
        if self.session:
            message["sessionId"] = self.session
        os.write(self.commands, json.dumps(message).encode() + b"\0")
        while (answer := self.receive()).get("id") != self.sent:
            pass
        if "error" in answer:
            raise AssertionError(f"{method}: {answer['error']}")
        return answer["result"]

    def seen(self, method):
        """The events of one kind since the page was opened."""
        return [event["params"] for event in self.events if event["method"] == method]

    def open(self, url):
        # By way of a blank page, since a change of fragment alone loads nothing.
        for place in "about:blank", url:
            self.events = []
            self.call("Page.navigate", url=place)
            while not self.seen("Page.loadEventFired"):
                self.receive()

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in answer:
            raise AssertionError(f"{expression}: {answer['exceptionDetails']}")
        return answer["result"].get("value")

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.textContent)")

    def settle(self):
        self.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 20)))")

    def click(self, selector):
        """With the mouse, so that what is hidden or covered cannot be clicked."""
        box = self.evaluate(f"""{{ const node = document.querySelector({json.dumps(selector)});
            node.scrollIntoView({{block: "center"}}); node.getBoundingClientRect().toJSON() }}""")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)
        self.settle()

    def type(self, selector, text):
        self.click(selector)
        self.call("Input.insertText", text=text)
        self.settle()

    def prefer(self, scheme):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
