"""Extracts the code blocks of README.md and of the guides in docs/.

python3 -m tools.code_blocks FOLDER  writes PAGE-N.c for each C program, and PAGE_examples.py
                                     with all the Python of each page
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def write_examples(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for index, program in enumerate(blocks(page, "c")):
            (folder / f"{page.stem}-{index}.c").write_text(program)
        if script := "\n".join(blocks(page, "python")):
            (folder / f"{page.stem}_examples.py").write_text(script)


if __name__ == "__main__":
    write_examples(Path(sys.argv[1]))
