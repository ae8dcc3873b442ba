"""Mutation testing of the rules code: `mutate.py [--sample N] [FILE ...]`, from the checkout.

The mutations are mutmut's. Its runner is not used, because it skips decorated functions,
properties, constants and class attributes, and the rules live in those too. Each mutant is
imported afresh in a process of its own, so no cache can hide it.
"""

import gc
import multiprocessing
import os
import resource
import sys
import tomllib
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from pathlib import Path
from random import Random
from types import CodeType
from typing import NamedTuple

import libcst as cst
import pytest
from libcst import matchers
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

PACKAGE = Path("reference/dicespec")
RULES = ("core", "las_vegas", "ricochet")
NOT_RULES = ("catalogue.py", "lookup.py")  # These read the spec.
EQUIVALENT = Path(__file__).with_name("equivalent-mutants.toml")
# A text is already mutated by wrapping it. Changing its case too would only pad the score.
REDUNDANT = ("string.lower", "string.upper")
PYTEST = ("-x", "--noconftest", "--assert=plain", "--tb=no", "-p", "no:cacheprovider")
ONLY_FOR_TYPES = (
    matchers.Annotation()
    | matchers.If(test=matchers.Name("TYPE_CHECKING"))
    | matchers.Assign(value=matchers.Call(func=matchers.Name("TypeVar")))
    # A type alias, the only thing that is assigned to a name in CamelCase.
    | matchers.Assign([matchers.AssignTarget(matchers.Name(matchers.MatchRegex("[A-Z][a-z].*")))])
)
CPU_SECONDS = 10
TARGET = 0.98


class Mutant(NamedTuple):
    """One small change to one file."""

    path: Path
    line: int
    change: str
    source: str

    def __str__(self) -> str:
        return f"{self.path.relative_to(PACKAGE)}: {self.change}"


def mutants(path: Path) -> Iterator[Mutant]:
    """Yield every different mutant of a file."""
    original = path.read_text(encoding="utf-8")
    wrapper = MetadataWrapper(cst.parse_module(original))
    module, positions = wrapper.module, wrapper.resolve(PositionProvider)
    seen = {original}
    for node in _nodes(module):
        for kind, name, operator in mutation_operators:
            for mutated in (
                operator(node) if isinstance(node, kind) and name not in REDUNDANT else ()
            ):
                source = _spliced(original, positions[node], module.code_for_node(mutated))
                if source not in seen and _compiles(source):
                    seen.add(source)
                    yield Mutant(
                        path, positions[node].start.line, _change(original, source), source
                    )


def _spliced(original: str, span: CodeRange, code: str) -> str:
    lines, start, end = original.splitlines(keepends=True), span.start, span.end
    before = "".join(lines[: start.line - 1]) + lines[start.line - 1][: start.column]
    return before + code + lines[end.line - 1][end.column :] + "".join(lines[end.line :])


def _nodes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    if not matchers.matches(node, ONLY_FOR_TYPES):
        yield node
        for child in node.children:
            yield from _nodes(child)


def _compiles(source: str) -> bool:
    try:
        compile(source, "mutant", "exec")
    except SyntaxError:
        return False
    return True


def _change(original: str, mutated: str) -> str:
    """Show the first line that differs, before and after."""
    pairs = zip(original.splitlines(), mutated.splitlines(), strict=False)
    old, new = next(pair for pair in pairs if pair[0] != pair[1])
    return f"{old.strip()}  =>  {new.strip()}"


def passes(mutant: Mutant, test: Callable[[], object], seconds: int) -> bool | None:
    """Whether a test is true of a mutant, in a child process. ``None`` if out of CPU time."""
    if child := os.fork():
        status = os.waitpid(child, 0)[1]
        return None if os.WIFSIGNALED(status) else status == 0
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    get_code, target = SourceFileLoader.get_code, str(mutant.path.resolve())

    def mutated(loader: SourceFileLoader, name: str) -> CodeType | None:
        if loader.path == target:
            return compile(mutant.source, target, "exec")
        return get_code(loader, name)

    SourceFileLoader.get_code = mutated  # type: ignore[method-assign, assignment]
    try:
        os._exit(not test())
    finally:
        os._exit(1)


def passes_the_tests(mutant: Mutant) -> bool:
    """Run the rules' tests on a mutant."""
    # The file's own tests go first, because they are the likeliest to fail.
    own = Path("tests", mutant.path.relative_to(PACKAGE)).with_stem(f"test_{mutant.path.stem}")
    everything = [f"tests/{folder}" for folder in RULES]
    runs = [[str(own)], everything] if own.exists() else [everything]

    def all_pass() -> bool:
        gc.disable()
        return not any(pytest.main([*PYTEST, *tests]) for tests in runs)

    return bool(passes(mutant, all_pass, CPU_SECONDS))


def main(paths: list[Path], sample: int | None, target: float) -> int:
    """Test the mutants, and fail on a low score or on a survivor that has no explanation."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    sys.dont_write_bytecode = False
    sys.path.insert(0, str(PACKAGE.parent.resolve()))
    if not passes_the_tests(Mutant(paths[0], 0, "", paths[0].read_text(encoding="utf-8"))):
        sys.exit("The tests fail without any mutant.")
    reasons = tomllib.loads(EQUIVALENT.read_text(encoding="utf-8"))["equivalent"]
    equivalent = {mutant for reason in reasons for mutant in reason["mutants"]}
    made = [mutant for path in paths for mutant in mutants(path)]
    print(f"There are {len(made)} mutants of {len(paths)} files.", flush=True)
    if sample:
        Random(0).shuffle(made)
        del made[sample:]
    survivors = unexplained = 0
    with multiprocessing.get_context("fork").Pool() as pool:
        for mutant, survived in zip(made, pool.imap(passes_the_tests, made), strict=True):
            survivors += survived
            if survived and str(mutant) not in equivalent:
                unexplained += 1
                print(f"Survived, at line {mutant.line} of {mutant}", flush=True)
    score = 1 - survivors / len(made)
    print(f"Killed {len(made) - survivors} of {len(made)}: {score:.2%}.")
    print(f"{survivors - unexplained} survivors are listed as equivalent; {unexplained} are not.")
    return int(score < target or unexplained > 0)


if __name__ == "__main__":
    rules = sorted(path for folder in RULES for path in (PACKAGE / folder).rglob("*.py"))
    parser = ArgumentParser()
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--sample", type=int, help="test so many mutants, drawn with a fixed seed")
    given = parser.parse_args()
    files = given.files or [path for path in rules if path.name not in NOT_RULES]
    # In one small file, a few equivalent mutants are enough to miss the target.
    sys.exit(main(files, given.sample, 0 if given.files else TARGET))
