"""A model as a NumPy archive of plain numbers, which runs no code when it is loaded."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from curvecast.errors import InputError, naming
from curvecast.evidence.appearance import Network, feature_count
from curvecast.evidence.histograms import BINS, Histograms
from curvecast.files.access import PathLike, replacing
from curvecast.grid import Grid
from curvecast.model import Model
from curvecast.prior.shape import Shape

VERSION = 1
MOST_BYTES = 100_000_000
"""Unpacked."""


def write_model(model: Model, path: PathLike) -> None:
    """As a NumPy archive, which `read_model` reads."""
    with replacing(Path(path)) as draft:
        draft.write_bytes(packed_model(model))


def packed_model(model: Model) -> bytes:
    if model.stored:
        return model.stored
    arrays = {"curvecast_model": np.array(VERSION), "looseness": np.array(model.looseness)}
    arrays["histograms"] = model.histograms.counts
    arrays["grids"] = np.array([(each.grid.start, each.grid.step) for each in model.exemplars])
    arrays |= {f"exemplar_{n}": each.distance.astype(np.float16) for n, each in enumerate(model.exemplars)}
    arrays |= {f"layer_{n}": layer for n, layer in enumerate(model.network.layers)}
    np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **arrays)
    return file.getvalue()


def check_free(path: PathLike) -> None:
    """Refuse, before the learning, a place that cannot take a model or that holds something else."""
    with naming(path):
        if not Path(path).parent.is_dir():
            raise InputError("its folder does not exist")
        if Path(path).exists() and not (Path(path).is_file() and _is_model(path)):
            raise InputError("this exists and is no model; choose another name")


def _is_model(path: PathLike) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "curvecast_model.npy").exists()


def read_model(path: PathLike) -> Model:
    """One that `write_model` or `curvecast learn` wrote. Raises `InputError`."""
    with naming(path), Path(path).open("rb") as file:
        return unpacked_model(file)


def unpacked_model(file: BinaryIO) -> Model:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise InputError(f"a model may unpack to {MOST_BYTES // 10**6} MB at most")
        file.seek(0)
        with np.load(file, allow_pickle=False) as arrays:
            if (version := int(arrays["curvecast_model"])) != VERSION:
                raise InputError(f"the model has format version {version}, which needs a later curvecast")
            model = _model_of({name: arrays[name].astype(np.float32) for name in arrays})
        file.seek(0)
        return replace(model, stored=file.read())
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError, AttributeError, EOFError, MemoryError):
        raise InputError("not a model made by `curvecast learn`, or a damaged one") from None


def _model_of(arrays: Mapping[str, np.ndarray]) -> Model:
    """Raises a plain error for arrays that do not fit together."""
    grids, (clicked, outlined) = arrays["grids"].astype(float), arrays["looseness"].tolist()
    if not all(np.isfinite(array).all() for array in arrays.values()) or min(clicked, outlined, grids[:, 1].min()) <= 0:
        raise ValueError
    levels = [arrays[f"exemplar_{n}"] for n in range(len(grids))]
    exemplars = [
        Shape.from_level_set(Grid(grid[0], grid[1], level.shape), level)
        for grid, level in zip(grids, levels, strict=True)
    ]
    network = Network(tuple(arrays[f"layer_{n}"] for n in range(sum(name.startswith("layer_") for name in arrays))))
    outputs = network(np.zeros((1, feature_count(grids.shape[2])), np.float32))
    if outputs.shape != (1, 3) or not all(len(each.surface) for each in exemplars):
        raise ValueError
    if arrays["histograms"].shape != (5, BINS) or arrays["histograms"].min() < 0:
        raise ValueError
    return Model(tuple(exemplars), network, Histograms(arrays["histograms"]), (clicked, outlined))
