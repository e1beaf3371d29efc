import json

import numpy as np

from curvecast import Aids, Project, Settings, Structure, modes_of, sample, write_results
from curvecast.files.results import all_results_in, write_project_results
from salt_scenes import KEELED, SECTION, SEED, TOP, readings_of
from shapes import arc, mark


def test_new_results_remove_earlier_ones_and_no_file_of_the_users(tmp_path):
    result = sample(np.zeros((40, 40)), [mark("stroke", arc((20, 20), 10, 0, 200))], samples=40)
    (tmp_path / "horizons.csv").write_text("mine")
    write_results(result, tmp_path, modes=modes_of(result))
    assert (tmp_path / "mode-1-plus.nii.gz").exists()
    write_results(result, tmp_path)
    assert {each.name for each in tmp_path.iterdir()} == {
        "horizons.csv",
        "probability.nii.gz",
        "mask.nii.gz",
        "summary.json",
    }


def test_a_salt_project_exports_the_tables_that_a_run_does(tmp_path):
    salt = Structure(marks=(TOP, SEED), settings=Settings(samples=40), aids=Aids(gravity=readings_of(KEELED)))
    write_project_results(Project(SECTION, (salt,)).sampled(), project := tmp_path / "project")
    write_results(salt.sample(SECTION), run := tmp_path / "run")
    for name in ("horizons.csv", "realisations.csv", "gravity-fit.csv"):
        assert (project / name).read_text() == (run / name).read_text()
    assert set(all_results_in(project)) == set(project.iterdir())
    assert json.loads((project / "summary.json").read_text())["structures"][0]["salt"]["gravity"]["fitted"]
