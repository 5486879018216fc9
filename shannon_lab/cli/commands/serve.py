"""`serve`."""

from typing import Annotated

import typer

from shannon_lab.cli.options import DatabasePath, GameCommand, PlayFlags, with_flags
from shannon_lab.errors import LabError
from shannon_lab.studies.workspace import DEFAULT_DATABASE

app = typer.Typer()
_LONGEST_URL = 500


@app.command(cls=GameCommand)
@with_flags
def serve(
    flags: PlayFlags,
    host: Annotated[
        str,
        typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets in everyone on your network."),
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    url: Annotated[
        str | None,
        typer.Option("--url", metavar="URL", help="The address to hand out, when a proxy stands in front."),
    ] = None,
    pilot: Annotated[
        bool,
        typer.Option(
            "--pilot", help="Everyone who joins is a pilot: no slot is taken, and nothing is pooled."
        ),
    ] = False,
    db: DatabasePath = DEFAULT_DATABASE,
) -> None:
    """Serve the games to browsers: a class on their phones, or subjects online."""
    from shannon_lab.cli.output import say, track
    from shannon_lab.runtime.designs import version_notice
    from shannon_lab.runtime.enrolment import tasks_ahead
    from shannon_lab.runtime.house import draw_decoys_apart
    from shannon_lab.runtime.rounds import open_round, sessions_begun
    from shannon_lab.store.database import Database
    from shannon_lab.studies.outline import unfilled_codes
    from shannon_lab.web import server
    from shannon_lab.web.app import make_app

    if url and (not url.startswith(("http://", "https://")) or len(url) > _LONGEST_URL or "?" in url):
        raise LabError(
            "--url is the address at which people reach the server, as in https://example.org/lab/."
        )
    design = flags.design(db)
    if not pilot and (unfilled := " ".join(unfilled_codes(design.study.online))):
        raise LabError(
            f"{unfilled} Subjects could not claim their pay or credit. Copy the right value from your "
            f"recruiter's page into {flags.study}, or try the study out with --pilot."
        )
    with server.listen(host, port) as listener, Database(db) as database:
        database.check_writable()
        state = open_round(database, design, pilot=pilot)
        draw_decoys_apart(database, tasks_ahead(database, design, state), track)
        own, *others = server.addresses(listener)
        address = url or own
        application = make_app(database, design, state, address)
        if url or not server.is_local(listener):
            _print_qr_code(address)
        say(f"Play at    {address}", "bold")
        if url:
            say(f"Listening  {own}")
        elif others:
            say(f"or at      {'  '.join(others)}  (choose what the QR code shows with --url)")
        if parameter := design.study.online.link_parameter:
            placeholder = {"prolific": "{{%PROLIFIC_PID%}}", "sona": "%SURVEY_CODE%"}.get(
                design.study.online.recruiter or "", "ID"
            )
            say(f"Entry link {address.rstrip('/')}/?{parameter}={placeholder}")
        say(f"Projector  {address.rstrip('/')}/projector?key={state.secret}")
        say(f"Keep the projector's address to yourself. Responses go to {db}. Ctrl-C ends the server.")
        if not url and server.is_local(listener):
            say("Only this computer can reach it. For a class on their phones, add --host 0.0.0.0.")
        if pilot:
            say("Everyone who joins is a pilot. Start again without --pilot before you recruit.", "bold")
        if notice := version_notice(database, design):
            say(notice)
        if state.stopped:
            say("This round was stopped. Reopen it, or start a new one, on the projector's page.", "bold")
        elif design.free_play and (joined := sessions_begun(database, state)):
            say(
                f"This carries on an earlier round (joined: {joined}). For a new class, "
                "press Stop the round and then New round on the projector's page.",
                "bold",
            )
        server.run(application, listener)


def _print_qr_code(address: str) -> None:
    import io

    import segno

    from shannon_lab.cli.output import console, say

    drawing = io.StringIO()
    segno.make_qr(address).terminal(drawing, border=2, compact=True)
    if console.encoding.startswith("utf"):
        for line in drawing.getvalue().splitlines():
            say(line, "bright_white on black")  # On a light theme, many cameras would not read it.
