"""The command line."""

import atexit
import gc
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer
from typer import Option

from curvecast.crashes import crash_words
from curvecast.errors import InputError
from curvecast_app.commands import examples, inspecting, learning, opening, salt, sampling, studies
from curvecast_app.system_libraries import qt_import_words

COMMANDS: dict[str, Callable[..., None]] = {
    "open": opening.open_window,
    "sample": sampling.sample,
    "batch": studies.batch,
    "export": studies.export,
    "learn": learning.learn,
    "compare": inspecting.compare,
    "info": inspecting.info,
    "section": salt.section,
    "demo": examples.demo,
    "experiment": examples.experiment,
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for name, command in COMMANDS.items():
    app.command(name)(command)


def main() -> None:
    # A third of a short command would go to the collector, which walks all that was imported, and again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    if not arguments or not (arguments[0] in COMMANDS or arguments[0] in ("--help", "--version")):
        arguments = ["open", *arguments]
    try:
        app(arguments, prog_name="curvecast")
    except InputError as error:
        typer.echo(f"curvecast: {error}", err=True)
        sys.exit(2)
    except Exception as error:
        if isinstance(error, ImportError) and (words := qt_import_words()):
            typer.echo(f"curvecast: {words}", err=True)
            sys.exit(2)
        typer.echo(f"curvecast: {crash_words(error, frames=12)}", err=True)
        sys.exit(2 if isinstance(error, OSError | MemoryError) else 1)


@app.callback(invoke_without_command=True)
def about(show_version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """Draw the part of a boundary that you are sure of; sample the rest, with confidence bounds.

    `curvecast FILE` opens the window on an image. For research; not a medical device.
    """
    if show_version:
        typer.echo(f"curvecast {version('curvecast')}")
        raise typer.Exit
