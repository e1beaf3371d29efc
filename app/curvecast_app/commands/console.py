"""What the commands show on a terminal."""

import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer


def print_facts(facts: dict[str, Any], as_json: bool) -> None:
    if as_json:
        typer.echo(json.dumps(facts))
        return
    for name, fact in facts.items():
        numbers = ("–" if each is None else f"{each:g}" for each in (fact if isinstance(fact, tuple) else [fact]))
        typer.echo(f"{name:<{max(map(len, facts))}}  {' '.join(numbers)}")


@contextmanager
def progress(first_words: str) -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal, and a function that shows words and the share that is done."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(first_words, total=None)
        yield lambda words, share: bar.update(task, description=words, total=1, completed=share)


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
