"""What the pages point to is there, and what users can call is in them."""

import re

import pytest
import typer.main

import curvecast
from curvecast_app.cli import app
from manual import PAGES, ROOT, tokens_of

MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "CHANGELOG.md")


def parts_of(page, *kinds):
    return [part for token in tokens_of(page) for part in token.children or () if part.type in kinds]


def anchors_in(page):
    tokens = tokens_of(page)
    titles = (tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    for part in parts_of(page, "link_open", "image"):
        name, _, anchor = (part.attrGet("href") or part.attrGet("src")).partition("#")
        assert (target := page.parent / name if name else page).exists(), name
        assert not anchor or anchor in anchors_in(target), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    sources = [
        path.as_posix()
        for top in ("app", "core", "benchmarks", "docs", "packaging", "tests")
        for path in (ROOT / top).rglob("*.py")
    ]
    named = {part.content for part in parts_of(page, "code_inline") if re.fullmatch(r"[\w/]+\.py", part.content)}
    assert not [name for name in named - {"score.py"} if not any(each.endswith(f"/{name}") for each in sources)]


def test_every_public_name_and_every_option_is_in_the_manual():
    commands = typer.main.get_command(app).commands.values()
    options = {flag for command in commands for each in command.params for flag in each.opts if flag.startswith("--")}
    assert not [name for name in (*curvecast.__all__, *options) if not re.search(rf"(?<![\w-]){name}(?![\w-])", MANUAL)]
