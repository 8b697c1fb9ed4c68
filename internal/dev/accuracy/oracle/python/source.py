"""Reads a project's files and writes records of package truth (Python 3.12+)."""

import ast
import json
import re
import sys
import tokenize
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Source:
    """One file that Python can parse."""

    path: str
    lines: list[str]
    tree: ast.Module

    def column(self, line: int, utf8_offset: int) -> int:
        """Counts, in code points from 0, what ast counts in bytes."""
        return len(self.lines[line - 1].encode()[:utf8_offset].decode())

    def place(self, line: int, column: int) -> str:
        return f"{self.path}:{line}:{column + 1}"

    def name_of(self, node: Definition | ast.Name | ast.Attribute) -> str:
        """Returns the place of the name that a node declares or ends with."""
        if isinstance(node, ast.Name):
            return self.place(node.lineno, self.column(node.lineno, node.col_offset))
        if isinstance(node, ast.Attribute):
            line = node.end_lineno or node.lineno
            end = self.column(line, node.end_col_offset or 0)
            return self.place(line, end - len(node.attr))
        start = self.column(node.lineno, node.col_offset)
        keywords = re.compile(r"(async\s+)?(def|class)\s+").match(
            self.lines[node.lineno - 1], start
        )
        return self.place(node.lineno, keywords.end() if keywords else start)


def sources(project: Path) -> Iterator[Source]:
    """Yields the files of a project, less installed packages and broken files."""
    warnings.simplefilter("ignore")
    for file in sorted(project.rglob("*.py")):
        path = file.relative_to(project)
        if "site-packages" in path.parts:
            continue
        try:
            with tokenize.open(file) as reader:
                text = reader.read()
            yield Source(path.as_posix(), text.split("\n"), ast.parse(text))
        except (SyntaxError, ValueError) as error:
            print(f"{path} is left out: {error}", file=sys.stderr)


def emit(record: dict[str, str]) -> None:
    print(json.dumps(record))
