"""Prints the uses that pyright finds: references.py PROJECT.

It needs pyright-langserver on PATH, and asks it for the declaration of every
name that could mean a function or class of the project. A call of a class also
counts as a use of the __init__ that the bases, as pyright resolves them, give it.
"""

import ast
import json
import re
import subprocess
import sys
import tokenize
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

from declarations import statements
from source import Definition, Source, emit, sources


class Server:
    """A language server, asked one question at a time."""

    def __init__(self, project: Path) -> None:
        self.process = subprocess.Popen(
            ["pyright-langserver", "--stdio"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=project,
        )
        folder = {"uri": project.as_uri(), "name": project.name}
        self.ask("initialize", {"capabilities": {}, "workspaceFolders": [folder]})
        self.tell("initialized", {})
        self.tell("workspace/didChangeConfiguration", {})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method: str, params: dict[str, Any]) -> None:
        self.send({"method": method, "params": params})

    def ask(self, method: str, params: dict[str, Any]) -> Any:
        assert self.process.stdout
        self.send({"id": "question", "method": method, "params": params})
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            while self.process.stdout.readline().strip():
                pass
            message = json.loads(self.process.stdout.read(length))
            if "method" not in message:
                return message["result"]
            if "id" in message:
                self.send({"id": message["id"], "result": None})


class Project:
    """The functions and classes of a project, by the places of their names."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.sources = {source.path: source for source in sources(root)}
        self.names: set[str] = set()
        self.first: dict[str, str] = {}  # of the namesakes in one scope
        self.classes: dict[str, tuple[Source, ast.ClassDef]] = {}
        self.meanings: dict[str, list[str]] = defaultdict(list)
        for source in self.sources.values():
            emit({"file": source.path})
            for node in ast.walk(source.tree):
                if isinstance(node, ast.alias) and node.asname:
                    self.names.add(node.asname)
                elif isinstance(node, Definition | ast.Module):
                    self.define(source, node)

    def define(self, source: Source, scope: ast.AST) -> None:
        seen: dict[str, str] = {}
        for node in statements(scope):
            if not isinstance(node, Definition):
                continue
            place = source.name_of(node)
            self.names.add(node.name)
            self.first[place] = seen.setdefault(node.name, place)
            kind = "method" if isinstance(scope, ast.ClassDef) else "function"
            if isinstance(node, ast.ClassDef):
                kind, self.classes[place] = "type", (source, node)
            if self.first[place] == place:
                emit({"def": place, "name": node.name, "kind": kind})

    def questions(self, source: Source) -> Iterator[tuple[int, int, bool]]:
        """Yields the line and column of each name, and whether it surely is a use."""
        lines = iter([line + "\n" for line in source.lines])
        statement: list[str] = []
        for token in tokenize.generate_tokens(lines.__next__):
            line, column = token.start
            if token.type == tokenize.NAME and token.string in self.names:
                if statement[-1:] not in (["def"], ["class"], ["as"]):
                    yield line, column, True
            elif token.type == tokenize.STRING and token.end[0] == line:
                is_listed = statement[:1] in (["__all__"], ["__slots__"])
                for word in re.finditer(r"\w+", token.string):
                    if word[0] in self.names:
                        yield line, column + word.start(), is_listed
            if token.type == tokenize.NEWLINE:
                statement = []
            elif token.string.strip() and token.type != tokenize.COMMENT:
                statement.append(token.string)

    def resolve(self, server: Server, source: Source) -> None:
        document = {"uri": (self.root / source.path).as_uri()}
        text = {"languageId": "python", "version": 1, "text": "\n".join(source.lines)}
        server.tell("textDocument/didOpen", {"textDocument": document | text})
        for line, column, is_use in self.questions(source):
            units = len(source.lines[line - 1][:column].encode("utf-16-le")) // 2
            position = {"line": line - 1, "character": units + 1}
            question = {"textDocument": document, "position": position}
            answers = server.ask("textDocument/declaration", question) or []
            place = source.place(line, column)
            if is_use and not answers:
                emit({"unknown": place})
            for answer in answers:
                if definition := self.definition_at(answer):
                    self.meanings[place].append(definition)
                    emit({"use": place, "def": definition})
        server.tell("textDocument/didClose", {"textDocument": document})

    def definition_at(self, location: dict[str, Any]) -> str | None:
        file = Path(unquote(urlparse(location["uri"]).path))
        if not file.is_relative_to(self.root):
            return None
        start = location["range"]["start"]
        path = file.relative_to(self.root).as_posix()
        return self.first.get(f"{path}:{start['line'] + 1}:{start['character'] + 1}")

    def named(self, source: Source, node: ast.expr) -> list[str]:
        """Returns the classes that an expression names."""
        while isinstance(node, ast.Subscript):
            node = node.value
        if not isinstance(node, ast.Name | ast.Attribute):
            return []
        return [c for c in self.meanings[source.name_of(node)] if c in self.classes]

    def ancestors(self, place: str, below: tuple[str, ...] = ()) -> list[str]:
        source, node = self.classes[place]
        found = [place]
        for base in (c for b in node.bases for c in self.named(source, b)):
            if base not in below:
                found += self.ancestors(base, (*below, place))
        return list(dict.fromkeys(reversed(found)))[::-1]

    def constructor(self, place: str) -> str | None:
        for source, node in (self.classes[c] for c in self.ancestors(place)):
            for member in statements(node):
                if isinstance(member, Definition) and member.name == "__init__":
                    return source.name_of(member)
            if any("dataclass" in ast.unparse(d) for d in node.decorator_list):
                break
        return None

    def constructions(self, source: Source) -> None:
        callees: list[ast.expr] = []
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Call):
                callees.append(node.func)
            elif isinstance(node, Definition):
                callees += node.decorator_list
        for callee in callees:
            while isinstance(callee, ast.Subscript):
                callee = callee.value
            if not isinstance(callee, ast.Name | ast.Attribute):
                continue
            place = source.name_of(callee)
            if ast.unparse(callee).split(".")[-1] in ("cls", "__class__"):
                emit({"unknown": place})  # pyright leads to the variable
            for constructor in map(self.constructor, self.named(source, callee)):
                if constructor:
                    emit({"use": place, "def": constructor})


def main() -> None:
    project = Project(Path(sys.argv[1]).resolve())
    server = Server(project.root)
    try:
        for source in project.sources.values():
            project.resolve(server, source)
    finally:
        server.process.kill()
    for source in project.sources.values():
        project.constructions(source)


if __name__ == "__main__":
    main()
