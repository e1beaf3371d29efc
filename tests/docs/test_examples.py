"""A page's examples run in order, in a folder of generated files.

A block with a title is a file. A `text` block is what the example before it prints, give or take Monte Carlo error.
"""

import re
import shlex
import shutil
import sys

import pytest

from curvecast import read_marks
from curvecast_app.cli import main
from manual import PAGES, tokens_of, write_scans, write_study, write_survey

NUMBER = r"-?\d[\d,]*\.?\d*"


def blocks_of(page):
    return [(token.info, token.content) for token in tokens_of(page) if token.type == "fence"]


def has_examples(page):
    """Commands that install are left to `.ci/run`."""
    return any(info != "sh" or re.search("^curvecast", content, re.M) for info, content in blocks_of(page) if info)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual")
    for write in (write_scans, write_study, write_survey):
        write(folder)
    return folder


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_says(page, files, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(folder := shutil.copytree(files, tmp_path / "files"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for info, content in blocks_of(page):
        for name in re.findall(r'title="(.+)"', info):
            (folder / name).write_text(content, encoding="utf-8")
            assert not name.endswith(".json") or read_marks(name)

    def run(arguments):
        monkeypatch.setattr(sys, "argv", arguments)
        with pytest.raises(SystemExit) as caught:
            main()
        printed, complaint = capsys.readouterr()
        # The window's command reads its files before it looks for a display.
        assert not caught.value.code or "there is no display" in complaint, complaint
        return printed

    names, printed = {"__name__": "__main__"}, ""
    for info, content in blocks_of(page):
        if info == "python":
            exec(compile(content, page.name, "exec"), names)
            printed = capsys.readouterr().out
        elif info == "sh":
            commands = (shlex.split(line, comments=True) for line in content.replace("\\\n", "").splitlines())
            printed = "".join(run(words) for words in commands if words[:1] == ["curvecast"])
        elif info == "text":
            assert_like(printed, content)


def assert_like(printed, shown):
    """`...` stands for anything, and numbers may differ by a tenth, or by 5 if they are percentages."""
    parts = re.split(rf"({NUMBER}%?|\.\.\.)", " ".join(shown.split()))
    pattern = "".join(
        re.escape(part) if n % 2 == 0 else ".*" if part == "..." else f"({NUMBER})%?" for n, part in enumerate(parts)
    )
    match = re.fullmatch(pattern, " ".join(printed.split()))
    assert match, printed
    for found, wanted in zip(match.groups(), (part for part in parts[1::2] if part != "..."), strict=True):
        number = float(wanted.rstrip("%").replace(",", ""))
        assert float(found.replace(",", "")) == pytest.approx(number, rel=0.1, abs=5 * ("%" in wanted)), printed


@pytest.mark.parametrize("printed", ["52.0 mL in 3 s", "41.6 km in 3 s", "41.6 mL"])
def test_other_output_is_noticed(printed):
    assert_like("41.0 mL in 17 s", "41.6 mL in ... s")
    with pytest.raises(AssertionError):
        assert_like(printed, "41.6 mL in ... s")
