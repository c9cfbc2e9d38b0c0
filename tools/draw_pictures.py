"""Runs the Python of the guides, and puts the pictures that they save into docs/images.

python3 -m tools.draw_pictures [FOLDER]  writes them into FOLDER instead
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from tools.code_blocks import ROOT, write_examples


def draw(target: Path) -> None:
    environment = {**os.environ, "MPLBACKEND": "Agg", "PYTHONPATH": str(ROOT / "bindings")}
    with tempfile.TemporaryDirectory() as name:
        write_examples(folder := Path(name))
        for script in sorted(folder.glob("*.py")):
            subprocess.run([sys.executable, script], cwd=folder, env=environment, check=True)
        for picture in folder.glob("*.png"):
            with Image.open(picture) as image:  # a palette makes the file much smaller
                image.convert("RGB").quantize().save(target / picture.name, optimize=True)


if __name__ == "__main__":
    draw(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "docs/images")
