"""Run the examples of a Markdown page, in order, in the current folder.

A ``pycon`` fence is a doctest, and a page's fences share their names. In a ``console`` fence,
bash runs each ``$ command``, which must print what follows it. A ``toml`` fence that names a
``game`` is a record, and must replay. ``...`` stands for any output.
"""

import doctest
import os
import re
import subprocess
import sysconfig
import tomllib

from markdown_it import MarkdownIt

from dicespec.formats import parse_record, replay

# A command goes on after a backslash, and to the end of a here-document.
COMMAND = re.compile(
    r"""^\$ (?P<command>[^\n]*<<\ ?['"]?(?P<end>\w+)\b.*?^(?P=end)$|(?:[^\n]*\\\n)*[^\n]*)\n"""
    r"(?P<output>.*?)(?=^\$ |\Z)",
    re.MULTILINE | re.DOTALL,
)
PATIENCE = 600


class Page:
    def __init__(self, name):
        self.name = name
        self.names = {"__name__": "__main__"}
        self.status = 0

    def faults(self, markdown):
        """Yield a report on each example that does not do what the page says."""
        runners = {"pycon": self.pycon, "console": self.console, "toml": self.toml}
        for token in MarkdownIt().parse(markdown):
            if token.type == "fence" and (run := runners.get(token.info.strip())):
                line = token.map[0] + 1
                yield from (f"{self.name}:{line}: {f}" for f in run(token.content, line))

    def pycon(self, text, line):
        test = doctest.DocTestParser().get_doctest(text, self.names, self.name, self.name, line)
        if not test.examples:
            yield "a pycon fence has no >>> line"
        reports = []
        runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
        runner.run(test, out=reports.append, clear_globs=False)
        self.names = test.globs
        yield from reports

    def console(self, text, _line):
        if not text.startswith("$ "):
            yield "a console fence must begin with a $ command"
        for example in COMMAND.finditer(text):
            got = self.bash(example["command"])
            if not matches(example["output"], got):
                yield f"$ {example['command']}\nExpected:\n{example['output']}\nGot:\n{got}"

    def bash(self, command):
        environment = {
            **{name: value for name, value in os.environ.items() if "COLOR" not in name},
            "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
            "COLUMNS": "100",
            "NO_COLOR": "1",
            "PYTHONUTF8": "1",
            "PYTHONUNBUFFERED": "1",
        }
        done = subprocess.run(
            ["bash", "-c", f"(exit {self.status}); {command}"],  # So that `echo $?` works.
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=PATIENCE,
            check=False,
        )
        self.status = done.returncode
        return done.stdout

    def toml(self, text, _line):
        try:
            if "game" in tomllib.loads(text) and not (verdict := replay(parse_record(text))).ok:
                yield f"the record does not replay: {verdict.foul or verdict.differences}"
        except ValueError as error:
            yield f"the record cannot be used: {error}"


def matches(expected, got):
    """Compare outputs, but not the spaces at the ends of lines."""
    expected, got = (re.sub(r" +$", "", text, flags=re.M).strip("\n") for text in (expected, got))
    return doctest.OutputChecker().check_output(f"{expected}\n", f"{got}\n", doctest.ELLIPSIS)
