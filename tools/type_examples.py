"""Run ``mypy --strict`` on the Python in the README, the manual and the spec.

Each page becomes one module, with every line of code at the line number that it has in the page.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from mypy import api

PAGES = [Path("README.md"), *Path("docs").glob("*.md"), *Path("spec").glob("*.md")]
BUILD = Path("build/examples")


def code(page: str) -> Iterator[str]:
    """Yield a line for each line of a page: its Python, or nothing."""
    fence, last_line = "", ""
    for line in page.splitlines():
        if line.startswith("```"):
            fence = line[3:].strip()
            yield ""
        elif fence == "pycon":
            yield line[4:] if re.match(r"(>>>|\.\.\.) ", line) else ""
        elif fence == "console":  # A here-document may write a Python file.
            last_line = "" if line == last_line else last_line
            yield line if last_line else ""
            if opened := re.match(r"\$ cat > \S+\.py << ?'?(\w+)", line):
                last_line = opened[1]
        else:
            yield line if fence == "python" else ""


def main() -> int:
    """Write the modules, and check them."""
    BUILD.mkdir(parents=True, exist_ok=True)
    modules = []
    for page in PAGES:
        if (source := "\n".join(code(page.read_text(encoding="utf-8")))).strip():
            modules.append(BUILD / f"{re.sub('[/-]', '_', page.with_suffix('').as_posix())}.py")
            modules[-1].write_text(source, encoding="utf-8")
    report, errors, status = api.run(["--strict", *map(str, modules)])
    print(report + errors, end="")
    return status


if __name__ == "__main__":
    sys.exit(main())
