"""What PyInstaller collects. `build.py` runs this."""

import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

here, work = Path(CONF["specpath"]), Path(CONF["workpath"]).parent
# These import modules by name, which PyInstaller cannot follow.
LAZY = "curvecast", "curvecast_app", "imagecodecs", "arviz_stats.base"
# Without its data files, pydicom tries to download them.
WITH_DATA = "curvecast", "curvecast_resources", "pydicom", "highdicom"
UNUSED = "dask", "distributed", "hypothesis", "itk", "mypy", "pytest", "readline", "tkinter"

found = Analysis(
    [str(here / "start.py")],
    hiddenimports=[module for package in LAZY for module in collect_submodules(package)],
    datas=copy_metadata("curvecast", recursive=True)
    + [file for each in WITH_DATA for file in collect_data_files(each)],
    excludes=list(UNUSED),
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    # The cache of compiled kernels is named after their sources, and numba caches nothing that has no source file.
    # The LGPL asks that PySide6 and segyio can be replaced, so they stay out of the archive too.
    module_collection_mode=dict.fromkeys(("curvecast", "PySide6", "shiboken6", "segyio"), "py"),
)
icon = str(work / "curvecast.png") if sys.platform == "win32" else None
program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, name="curvecast", icon=icon, upx=False)
COLLECT(program, found.binaries, found.datas, name="curvecast", upx=False)

sources = (source for _, source, _ in found.pure + found.binaries + found.datas if source)
(work / "sources.txt").write_text("\n".join(sources), encoding="utf-8")
