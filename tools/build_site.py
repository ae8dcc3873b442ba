"""Add to a built manual what its table runs on: Pyodide, the rules, and their licences.

Usage: build_site.py SITE PYODIDE, where PYODIDE is the folder of that npm package.
"""

import shutil
import sys
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).parents[1]
RUNTIME = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"
#: attrs is in the archive, and the others put their scripts and styles in the manual.
BUNDLED = "attrs", "furo", "pygments", "sphinx"


def sources() -> Iterator[tuple[Path, str]]:
    """Yield each file that the worker needs, and its name in the archive."""
    for home, pattern, folder in (
        (ROOT / "reference", "dicespec/**/*.py", ""),
        (ROOT / "docs", "table/*.py", ""),
        (ROOT, "spec/*.*", "dicespec/"),
        (Path(str(distribution("attrs").locate_file(""))), "attr*/*.py", ""),
    ):
        for path in sorted(home.glob(pattern)):
            yield path, folder + path.relative_to(home).as_posix()


def licences() -> Iterator[tuple[str, str]]:
    """Yield the name and the licence, or where that is, of everything that the site holds."""
    yield "dicespec", (ROOT / "LICENSE").read_text(encoding="utf-8")
    yield "Pyodide", (ROOT / "docs/table/pyodide.txt").read_text(encoding="utf-8")
    for name in BUNDLED:
        for file in distribution(name).files or ():
            if "LICENSE" in file.name.upper():
                yield f"{name} ({file.name})", file.read_text(encoding="utf-8")


def main(site: Path, pyodide: Path) -> None:
    """Write the files."""
    (runtime := site / "_static/pyodide").mkdir(exist_ok=True)
    for name in RUNTIME.split():
        shutil.copyfile(pyodide / name, runtime / name)
    with ZipFile(site / "_static/rules.zip", "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path, name in sources():
            archive.write(path, name)
    texts = (f"{'=' * 79}\n{name}\n{'=' * 79}\n\n{text}" for name, text in licences())
    (site / "licences.txt").write_text("\n\n".join(texts), encoding="utf-8-sig")
    (site / ".nojekyll").touch()  # GitHub Pages would leave out _static.


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
