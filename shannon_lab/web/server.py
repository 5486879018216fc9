"""Listening on a port, and the address to hand out."""

import contextlib
import errno
import gc
import ipaddress
import signal
import socket
import sys
from collections.abc import Iterable

import ifaddr
import uvicorn
from starlette.types import ASGIApp

from shannon_lab.errors import LabError

_BACKLOG = 4096
_OPEN_FILES = 10_000
# Adapters that are only ever reached from this machine.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "bridge", "utun", "tun", "virtual", "hyper-v")


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:
        remedy = {
            errno.EADDRINUSE: "another program has that port. Stop it, or choose another with --port",
            errno.EACCES: "that port needs special rights. Choose one above 1023 with --port",
        }.get(
            getattr(error, "errno", 0),
            "that is not an address of this machine. Give --host 0.0.0.0 to let in everyone on your network",
        )
        raise LabError(f"Cannot serve on {host} port {port}: {remedy}.") from None
    # Without uvloop, as on Windows, nothing else sets this, and each reply's body would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def addresses(listener: socket.socket) -> list[str]:
    """Where the server can be reached, the likeliest to work from a phone first."""
    host, port = listener.getsockname()[:2]
    hosts = [host]
    if ipaddress.ip_address(host).is_unspecified:
        adapters = [(a.nice_name, str(ip.ip)) for a in ifaddr.get_adapters() for ip in a.ips if ip.is_IPv4]
        hosts = ["::1"] if ":" in host else reachable(adapters)
    return [
        f"http://{f'[{host}]' if ':' in host else host}{'' if port == 80 else f':{port}'}" for host in hosts
    ]


def reachable(adapters: Iterable[tuple[str, str]]) -> list[str]:
    """Of pairs of adapter name and address, the addresses that others might reach, real adapters first."""
    ranked = sorted(adapters, key=lambda adapter: adapter[0].lower().startswith(_VIRTUAL))
    parsed = [ipaddress.ip_address(address) for _, address in ranked]
    return [str(ip) for ip in parsed if not (ip.is_loopback or ip.is_link_local)] or ["127.0.0.1"]


def is_local(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serve until interrupted."""
    _allow_many_connections()
    config = uvicorn.Config(
        app,
        access_log=False,  # It would hold recruiters' ids and the secret.
        log_level="error",
        server_header=False,
        ws="none",
        lifespan="off",
        backlog=_BACKLOG,
        timeout_keep_alive=75,  # A subject may think for a minute.
        timeout_graceful_shutdown=5,
    )
    # Collections would otherwise stop the world to walk every imported module and open session.
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    # A service manager's stop is as clean as Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _allow_many_connections() -> None:
    """The usual limit of 256 or 1,024 open files is less than one connection a subject."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
