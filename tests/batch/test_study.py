import csv
import os
import socket
import subprocess
import sys

import pytest

from curvecast import InputError, read_case_list, run_batch
from curvecast.batch.case import run_case
from curvecast.batch.options import Options
from disks import contents
from studies import PATIENT, write_list, write_subject

HAZARDS = """
import os, sys

def watch(event, arguments):
    if event.startswith("socket.") and event != "socket.gethostname":
        open("network-was-used", "w").close()
        raise OSError("there is no network")
    if event == "open" and str(arguments[0]).endswith("fatal.nrrd"):
        os._exit(9)

sys.addaudithook(watch)
"""
"""Every process of the run starts with this."""


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The list, and the run of the command on it. The second case kills its worker, and the third is missing."""
    folder = tmp_path_factory.mktemp("study")
    rows = [f"{PATIENT} {n}/image.nrrd,{write_subject(folder / f'{PATIENT} {n}', n).name}/auto.nrrd" for n in range(2)]
    cases = write_list(folder, "image,guide", rows[0], "fatal.nrrd,", f"{PATIENT}.nii,", rows[1])
    (folder / "sitecustomize.py").write_text(HAZARDS)
    command = [sys.executable, "-c", "from curvecast_app.cli import main; main()", "batch", "cases.csv", "--out", "out"]
    options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder)}, "capture_output": True, "text": True}
    return cases, subprocess.run([*command, "--samples", "8", "--seed", "3", "--jobs", "2"], **options)


def results(folder):
    return {name: content for name, content in contents(folder).items() if name.endswith((".gz", "summary.json"))}


def test_bad_cases_get_a_row_and_do_not_stop_the_rest(study):
    cases, done = study
    assert (done.returncode, "Traceback" in done.stderr) == (3, False), done.stderr
    rows = list(csv.DictReader((cases.parent / "out/results.csv").read_text("utf-8-sig").splitlines()))
    assert [row["line"] + row["label"] + row["seed"] for row in rows] == ["2103", "2493", "3", "4", "5103", "5493"]
    assert ("process died" in rows[2]["error"], rows[3]["error"]) == (True, "the image: No such file or directory")
    assert float(rows[0]["size_p10"]) <= float(rows[0]["size_p50"]) == pytest.approx(226, rel=0.2)


def test_a_batch_uses_no_network_and_names_no_patient(study):
    cases, done = study
    files = contents(cases.parent / "out")
    assert "Quill" not in f"{done.stdout}{done.stderr}{list(files)}{files['results.csv']}"
    assert not (cases.parent / "network-was-used").exists()


def test_the_table_opens_as_a_case_list(study):
    entries = read_case_list(table := study[0].parent / "out/results.csv")
    assert [each.key for each in entries] == [each.key for each in read_case_list(study[0])]
    assert [bool(each.peek()[1]) for each in entries] == [True, False, False, True]
    assert [each.label for each in entries[0].open().structures] == [10, 49]
    with pytest.raises(InputError, match="no project"):
        entries[1].open()
    with pytest.raises(InputError, match="would replace the input"):
        run_batch(table, table.parent)


def test_threads_do_not_change_the_results(study, tmp_path):
    for entry in read_case_list(study[0], tmp_path):
        run_case(entry, Options(tmp_path, seed=3, samples=8, threads=3))
    assert results(tmp_path) == results(study[0].parent / "out")


def test_a_cluster_gives_the_same_results(study, tmp_path):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **local) as cluster:
        for _ in range(2):
            rows = run_batch(study[0], tmp_path, seed=3, samples=8, scheduler=cluster.scheduler_address)
    assert [bool(row["error"]) for row in rows] == [False, False, True, True, False, False]
    assert results(tmp_path) == results(study[0].parent / "out")
    assert not list(tmp_path.rglob("earlier-*"))


def test_a_scheduler_that_does_not_answer_is_explained(study, tmp_path):
    config = pytest.importorskip("dask.config")
    with socket.socket() as deaf, config.set({"distributed.comm.timeouts.connect": "200ms"}):
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "nonsense://"):
            with pytest.raises(InputError, match="no Dask scheduler answers"):
                run_batch(study[0], tmp_path, scheduler=address)


def test_a_scheduler_without_dask_says_what_to_install(study, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(InputError, match=r"curvecast\[dask\]"):
        run_batch(study[0], tmp_path, scheduler="unused")


@pytest.mark.parametrize("options", [{"export": ["dxf"]}, {"seed": -1}, {"jobs": 0}, {"model": "missing.model"}])
def test_what_would_fail_every_case_is_refused_at_once(study, tmp_path, options):
    with pytest.raises(InputError):
        run_batch(study[0], tmp_path, **options)
    assert not list(tmp_path.iterdir())
