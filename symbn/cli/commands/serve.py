"""`symbn serve`."""

import logging
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

import click

from symbn import limits
from symbn.cli import common
from symbn.cli.commands.examples import example_files
from symbn.errors import SymbnError

_HOST, _PORT = "127.0.0.1", 8763
_THREADS = 32


def _listening(port: int | None) -> socket.socket:
    """The usual port if it is free, since the browser keeps the text, and links work, by port."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((_HOST, _PORT))
    try:
        return socket.create_server((_HOST, port or 0))
    except OSError:
        raise SymbnError(
            f"port {port} is in use, or not allowed. Choose another, or leave out --port."
        ) from None


@click.command()
@click.argument("model", required=False, type=common.PATH)
@common.count_option(
    "--port", 0, 65535, f"0 takes any free port.  [default: {_PORT}, if it is free]"
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@common.time_limit_option(limits.WORKBENCH_SECONDS, "Stop a question after this long.")
@common.memory_option
def serve(
    model: Path | None, port: int | None, no_browser: bool, time_limit: float, max_memory: int
) -> None:
    """Open the workbench in a browser: edit, explore, ask and practise.

    Only this machine can reach it, and MODEL is never written to. Ctrl-C stops it.

    \b
    Examples:
      symbn serve
      symbn serve burglary.bn
      symbn serve alarm.bif --port 8000 --no-browser
    """
    if not time_limit > 0:
        raise click.BadParameter("it is a number of seconds above 0.", param_hint="--time-limit")
    if not all(map(find_spec, ("flask", "pebble", "waitress"))):
        raise SymbnError(
            "the workbench needs the extra called web. In symbn's folder: pip install -e '.[web]'"
        )
    from waitress import create_server

    from symbn.web.app import Source, create_app
    from symbn.web.jobs.opening import editable
    from symbn.web.workers import Workers

    examples = [Source(p.name, editable(p)) for p in example_files() if p.suffix == ".bn"]
    data = {p.name: p.read_bytes() for p in example_files() if p.suffix == ".csv"}
    served = Source(model.name, editable(model)) if model else None
    with _listening(port) as door, closing(Workers(time_limit, max_memory, data)) as workers:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            create_app(workers, examples, served),
            sockets=[door],
            threads=_THREADS,
            max_request_body_size=limits.REQUEST_BYTES,
            # Past these sizes waitress would put a request or a reply in a temporary file.
            inbuf_overflow=2 * limits.REQUEST_BYTES,
            outbuf_overflow=2 * limits.REPLY_BYTES,
            # Lets it notice that a page has stopped waiting.
            channel_request_lookahead=1,
        )
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        address = f"http://{_HOST}:{door.getsockname()[1]}/"
        click.echo(f"The workbench is at {address}")
        click.echo("Press Ctrl-C to stop it.", err=True)
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.run()
