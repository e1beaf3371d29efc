"""Build the stand-alone application: `python packaging/build.py OUT` writes the folder OUT/curvecast."""

import argparse
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
NOTICE_WORDS = "licen", "copying", "notice", "copyright"


def build(out: Path) -> Path:
    folder = out / "curvecast"
    if folder.exists():
        sys.exit(f"{folder} exists; remove it or name another folder")
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        draw_icon(work / "curvecast.png")
        command = [sys.executable, "-m", "PyInstaller", "--distpath", str(out), "--workpath", str(work)]
        subprocess.run([*command, str(HERE / "curvecast.spec")], check=True)
        shutil.copy(work / "curvecast.png", folder)
        sources = {Path(line) for line in (work / "sources.txt").read_text(encoding="utf-8").splitlines()}
    for file in HERE.parent / "LICENSE", HERE.parent / "CITATION.cff", HERE / "curvecast.svg":
        shutil.copy(file, folder)
    if sys.platform == "linux":
        for name in "curvecast.desktop", "add-to-menu.sh":
            shutil.copy(HERE / name, folder)
    gather_notices(sources, folder / "licences")
    return folder


def draw_icon(path: Path) -> None:
    reader = QImageReader(str(HERE / "curvecast.svg"))
    reader.setScaledSize(QSize(256, 256))
    if not reader.read().save(str(path)):
        sys.exit(f"the icon cannot be drawn: {reader.errorString()}")


def gather_notices(sources: set[Path], folder: Path) -> None:
    """Copy the licence files of everything that `sources` come from, and list it in INDEX.txt."""
    index = ["curvecast is for research; not a medical device. This folder holds the notices of what it bundles.", ""]
    for each in sorted(distributions(), key=lambda each: each.name.lower()):
        files = {file: Path(str(file.locate())) for file in each.files or ()}
        if sources.isdisjoint(files.values()):
            continue
        # The metadata holds the whole licence of some packages, and the only word on it of others.
        for file, path in files.items():
            is_notice = any(word in str(file).lower() for word in NOTICE_WORDS) and file.suffix not in (".py", ".pyc")
            if is_notice or file.name == "METADATA":
                copy(path, folder / each.name / file)
        index.append(f"{each.name} {each.version}: {licence_of(each)}")
    for path in Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"):
        if path.exists():
            copy(path, folder / "Python" / path.name)
    index.append(f"Python {sys.version.split()[0]}: PSF-2.0")
    index += gather_system_notices(sources, folder / "system")
    (folder / "INDEX.txt").write_text("\n".join(index) + "\n", encoding="utf-8")


def gather_system_notices(sources: set[Path], folder: Path) -> list[str]:
    """The same for the system's libraries, with the texts of the GNU licences, which Qt's wheels leave out."""
    if not shutil.which("dpkg-query"):
        print("Add the LGPL, the GPL and the notices of any bundled system libraries by hand.", file=sys.stderr)
        return []
    # dpkg knows a library under /lib or under /usr/lib, whichever its package names.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in sources if path.match("*-linux-gnu*/*.so*")]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    packages = sorted({line.split(":")[0] for line in owners.splitlines()})
    for package in packages:
        if (path := Path("/usr/share/doc", package, "copyright")).exists():
            copy(path, folder / package / path.name)
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")
    return [f"{package}: system/{package}/copyright" for package in packages]


def licence_of(distribution: Distribution) -> str:
    stated = distribution.metadata
    classifiers = [each.split(" :: ")[-1] for each in stated.get_all("Classifier", []) if each.startswith("License")]
    short = [each for each in stated.get_all("License", []) if "\n" not in each]
    return ", ".join(stated.get_all("License-Expression") or short or classifiers) or "see its files"


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="The folder to build in.")
    print(f"The application is in {build(parser.parse_args().out.resolve())}")
