"""Servers on loopback, in this process or in their own, and a client for them."""

import re
import subprocess
import threading

import httpx
import uvicorn

from shannon_lab.runtime.rounds import open_round
from shannon_lab.store.database import Database
from shannon_lab.web.app import make_app
from shannon_lab.web.server import addresses, listen
from tests.support.commands import COMMAND, ENVIRONMENT

TEXT = "The lamp was lit, and the quiet zebras jumped over my foxglove hedge before anybody woke."
START = 25
TRUTH = "quiet zebras jumped over my foxglove hedge before anybody woke"
"""What follows `START`."""


class Client:
    """Calls the API at `url`, and keeps every reply."""

    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=120, verify=False)
        self.replies = []

    def post(self, name, /, **body):
        self.replies.append(self.http.post(f"api/{name}", json=body))
        return self.replies[-1]

    def __call__(self, name, /, **body):
        """The reply to a call that must succeed."""
        reply = self.post(name, **body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def respond(self, view, **move):
        return self("respond", token=view["token"], seq=view["seq"], **move)

    def guess(self, view, symbols):
        for symbol in symbols:
            view = self.respond(view, symbol=symbol)
        return view


class Site(Client):
    """The real application on a real port, in a thread."""

    def __init__(self, path, design, port=0, pilot=False):
        self.path, self.db = path, Database(path)
        state, listener = open_round(self.db, design, pilot=pilot), listen("127.0.0.1", port)
        [address] = addresses(listener)
        super().__init__(f"{address}/")
        self.port, self.projector = listener.getsockname()[1], f"{address}/projector?key={state.secret}"
        config = uvicorn.Config(
            make_app(self.db, design, state, address), log_level="error", lifespan="off", ws="none"
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()

    def rows(self, sql):
        with Database(self.path) as db:
            return db.run(sql)

    def teach(self):
        """Take the projector's cookie."""
        assert self.http.get(self.projector).status_code == 200

    def close(self):
        self.http.close()
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()
        self.db.close()


class Served(Client):
    """`shannon-lab serve` in its own process."""

    def __init__(self, *arguments, cwd, port=0):
        command = [*COMMAND, "serve", "--port", str(port), *map(str, arguments)]
        self.process = subprocess.Popen(command, cwd=cwd, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True)
        self.banner = ""
        while "Ctrl-C" not in self.banner:
            line = self.process.stdout.readline()
            assert line, f"The server did not start:\n{self.banner}"
            self.banner += line
        address, self.port = re.search(r"(http://127\.0\.0\.1:(\d+))", self.banner).groups()
        self.projector = re.search(r"\S+key=\S+", self.banner)[0]
        super().__init__(f"{address}/")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.http.close()
