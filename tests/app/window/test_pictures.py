import subprocess
import sys

from PIL import Image

from manual import ROOT


def test_the_script_remakes_every_picture_of_the_demos(tmp_path):
    folder = ROOT / "docs" / "pictures"
    subprocess.run([sys.executable, folder / "make.py", tmp_path], check=True, timeout=300)
    made, kept = ({path.name: Image.open(path).size for path in each.glob("*g")} for each in (tmp_path, folder))
    assert made == {name: size for name, size in kept.items() if name != "accuracy.png"}
