"""The manual's pages, and the files that its examples name."""

from pathlib import Path

import nibabel
import numpy as np
from markdown_it import MarkdownIt

from curvecast import Image, export, read_image, write_image, write_marks
from curvecast.experiments.bodies import gravity_of, salt
from curvecast.tracing import central_outlines, extreme_clicks
from dicom_images import save, slices
from segment_files import segment
from segy_files import INTERVAL, noise, write_segy
from shapes import comma, ellipse, picture
from tables import rows

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def write_scans(folder):
    for number in (1, 2, 3):
        image, truth = comma(number)
        (case := folder / "cases" / f"{number:02}").mkdir(parents=True)
        write_image(image, case / "image.nii.gz")
        write_image(image.with_values(truth), case / "label.nii.gz")
    for name, values in (("image", image.values), ("t1", image.values), ("label", truth)):
        write_image(image.with_values(values), folder / f"{name}.nii.gz")
    for name, marks in (("marks", central_outlines), ("left", central_outlines), ("clicks", extreme_clicks)):
        write_marks(marks(image, truth), folder / f"{name}.json")
    nibabel.save(nibabel.Nifti1Image(noise(6, 6, 6, 3), np.eye(4)), folder / "diffusion.nii.gz")


def write_study(folder):
    left, right = (ellipse((24, 24, 40), (12, 12, x), (7, 8, 6)) for x in (11, 29))
    for name in ("scans", "auto"):
        (folder / name).mkdir()
    for number in (1, 2):
        write_image(picture(left | right, seed=number), scan := folder / "scans" / f"{number:02}.nii.gz")
        labels = nibabel.MGHImage((10 * left + 49 * right).astype(np.uint8).T, nibabel.load(scan).affine)
        nibabel.save(labels, folder / "auto" / f"{number:02}.mgz")
    save(slices(number=7, StudyInstanceUID="1.2.4", FrameOfReferenceUID="1.2.5"), folder / "study")
    image = read_image(folder / "study")
    (contours,) = export(image, [segment(ellipse(image.values.shape, (2, 3, 4), (2, 2, 3)))], folder, ["rtstruct"])
    contours.rename(folder / "contours.dcm")


def write_survey(folder):
    phantom = salt()
    image, body = Image.from_array(phantom.image.values[::2, ::2], 50), phantom.truth[::2, ::2]
    x, held, stations = 50 * np.arange(image.size[0]), body.any(0), gravity_of(image, body, 40, 0.1, 0).stations
    write_segy(
        folder / "line.sgy",
        phantom.image.values[:, ::2].T,
        x=x + 500_000,
        y=6_000_000,
        code=25,
        interval=25_000,
        binary={INTERVAL: 25_000},
    )
    texts = {
        "top_salt.dat": rows(x[held], 50 * body.argmax(0)[held]),
        "stations.csv": "x_m,gz_mgal,error_mgal\n" + rows(stations.x, stations.gz, 0.1, separator=","),
        "profile.csv": "Distance (m),Bouguer,Free air\n" + rows(stations.x, 10 * stations.gz, 0, separator=","),
        "wells.csv": "well,x_m,top_m,base_m\nA,9000,1325,4125\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    inlines, crosslines = np.mgrid[229:234, 1:7].reshape(2, -1)
    write_segy(folder / "survey.sgy", noise(30, 20), shot=inlines, cdp=crosslines)
