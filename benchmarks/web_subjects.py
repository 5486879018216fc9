"""Simulated subjects for `benchmarks.web`, on our server and on oTree's. All traffic stays on 127.0.0.1."""

import asyncio
import contextlib
import json
import os
import random
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from shannon_lab import Database, alphabet_for, fold_text
from shannon_lab.text.passages import starter_passages

START, SYMBOLS = 400, 100
ALPHABET = alphabet_for("en")
TRUTH = fold_text(starter_passages()["ferry"].text, ALPHABET)[START : START + SYMBOLS]

OTREE_SETTINGS = """
SESSION_CONFIGS = [dict(name="guess", app_sequence=["guess"], num_demo_participants=2)]
SESSION_CONFIG_DEFAULTS = dict(real_world_currency_per_point=1, participation_fee=0)
LANGUAGE_CODE, SECRET_KEY, ADMIN_USERNAME = "en", "benchmark", "admin"
"""
# The least that the job takes: a live page that judges a guess, stores it and replies. Groups of two are
# oTree's smallest; one group of everyone would make each reply cost more.
OTREE_APP = f"""
from otree.api import *

class C(BaseConstants):
    NAME_IN_URL, PLAYERS_PER_GROUP, NUM_ROUNDS = "guess", 2, 1
class Subsession(BaseSubsession): pass
class Group(BaseGroup): pass
class Player(BasePlayer):
    played = models.IntegerField(initial=0)
class Guess(ExtraModel):
    player = models.Link(Player)
    symbol = models.StringField()
    rt_ms = models.FloatField()
class Play(Page):
    @staticmethod
    def live_method(player, data):
        Guess.create(player=player, symbol=data["symbol"], rt_ms=data["rt_ms"])
        if data["symbol"] == {TRUTH!r}[player.played]:
            player.played = (player.played + 1) % {SYMBOLS}
        return {{player.id_in_group: dict(played=player.played)}}
page_sequence = [Play]
"""


def next_guess(played, misses):
    """Right half the time."""
    untried = [symbol for symbol in ALPHABET.symbols if symbol not in misses]
    return TRUTH[played] if random.random() < 0.5 else random.choice(untried)


def next_move(game):
    if "candidates" in game:
        return {"choice": random.randrange(len(game["candidates"])), "stake": 0.5}
    if game["name"] == "cloze":
        return {"word": random.choice(("the", "she", "was", "boat"))}
    return {"symbol": next_guess(game["played"], game["misses"])}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """A command in a process group of its own."""

    def start(self):
        self.process = subprocess.Popen(
            self.command,
            cwd=self.folder,
            env=self.environment,
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline and self.process.poll() is None:
            with contextlib.suppress(httpx.TransportError):
                return self.http.get("/")
            time.sleep(0.02)
        sys.exit(f"{self.name} did not start.")

    def kill(self):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def megabytes(self):
        """The resident memory of all its processes."""
        listed = subprocess.check_output(["ps", "-Ao", "pgid=,rss="], text=True).splitlines()
        return (
            sum(int(rss) for group, rss in map(str.split, listed) if int(group) == self.process.pid)
            * 1024
            / 1e6
        )

    def _prepare(self, folder):
        self.folder, self.port = Path(folder), free_port()
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", trust_env=False, timeout=120)


class Ours(Server):
    def __init__(self, folder, game="guess"):
        self._prepare(folder)
        self.name = f"shannon-lab, {game}"
        self.database = self.folder / "lab.db"
        Database(
            self.database
        ).close()  # Making one would load pandas into the server, where that is installed.
        paths = {"PYTHONPATH": Path(__file__).parents[1], "SHANNON_LAB_CACHE": self.folder / "cache"}
        self.environment = os.environ | {name: str(path) for name, path in paths.items()}
        span = f"--start {START} --symbols {SYMBOLS}" if game == "guess" else "--words 100"
        options = f"--game {game} --passage ferry {span} --db lab.db --port {self.port}"
        self.command = [sys.executable, "-m", "shannon_lab", "serve", *options.split()]

    async def subjects(self, count):
        subjects = []
        while len(subjects) < count:  # More at once would overflow the listener's backlog.
            batch = min(1000, count - len(subjects))
            subjects += await asyncio.gather(*(OurSubject(self.port).enter() for _ in range(batch)))
        return subjects


class OurSubject:
    """Speaks bare HTTP/1.1 on one connection, since a client library would cost more than the server does."""

    def __init__(self, port):
        self.port, self.view, self.unanswered = port, None, None
        self.acknowledged = []

    async def connect(self):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
        return self

    async def enter(self):
        await self.connect()
        self.view = await self.post("join", {})
        return self

    async def post(self, name, fields):
        body = json.dumps(fields).encode()
        head = f"POST /api/{name} HTTP/1.1\r\nhost: localhost\r\ncontent-length: {len(body)}\r\n\r\n"
        self.writer.write(head.encode() + body)
        head = await self.reader.readuntil(b"\r\n\r\n")
        reply = await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(f"The server refused {fields}: {reply[:200]}")
        return json.loads(reply.decode())

    async def guess(self):
        """Like the page, it sends an unanswered guess again."""
        if self.view["done"]:
            self.view = await self.post("join", {})
        token, seq, game = self.view["token"], self.view["seq"], self.view["game"]
        move = self.unanswered = self.unanswered or next_move(game)
        self.view = await self.post("respond", {"token": token, "seq": seq, "rt_ms": 900} | move)
        self.acknowledged.append((token, seq, move.get("symbol")))
        self.unanswered = None

    def leave(self):
        self.writer.close()


class Otree(Server):
    name = "oTree"

    def __init__(self, folder, program):
        self._prepare(folder)
        self.environment = os.environ | {
            "PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}",
            "OTREE_PRODUCTION": "1",
        }
        self.command = [program, "prodserver", f"127.0.0.1:{self.port}"]
        for made in ("guess", "_static"):
            (self.folder / made).mkdir()
        (self.folder / "settings.py").write_text(OTREE_SETTINGS)
        (self.folder / "guess/__init__.py").write_text(OTREE_APP)
        (self.folder / "guess/Play.html").write_text("{{ block content }}{{ endblock }}")

    async def subjects(self, count):
        import websockets

        code = self.http.post(
            "/api/sessions", json={"session_config_name": "guess", "num_participants": count}
        )
        session = self.http.post(f"/api/get_session/{code.json()['code']}", json={}).json()
        subjects = []
        for participant in session["participants"]:
            page = self.http.get(f"/InitializeParticipant/{participant['code']}", follow_redirects=True).text
            path = re.search(r'/live\?[^"]+', page)[0].replace("&amp;", "&")
            live = await websockets.connect(
                f"ws://127.0.0.1:{self.port}{path}", proxy=None, ping_interval=None
            )
            subjects.append(OtreeSubject(live))
        return subjects


class OtreeSubject:
    def __init__(self, live):
        self.live, self.played = live, 0

    async def guess(self):
        await self.live.send(json.dumps({"symbol": next_guess(self.played, ""), "rt_ms": 900}))
        self.played = json.loads(await self.live.recv())["live_method_payload"]["played"]

    def leave(self):
        self.live.transport.abort()
