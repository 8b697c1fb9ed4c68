"""Print what clang finds in a C or C++ project, in the format of package truth.

    oracle.py [--data] [--skip PATTERN]... PROJECT [-- COMPILER FLAG...]

Every source file is compiled with the project, its "include" and its "src" on
the include path. A name that clang binds to nothing is reported as unknown: in
a region that the preprocessor skips, in the body of a macro, in an argument that
a macro drops, or where it depends on a template's parameter. The name of a
constructor or destructor counts as a use of its class.

With --data, fields are scored as methods, and variables, enumerators and macros
as functions, in place of the real ones. It needs libclang's Python bindings.
"""

import argparse
import ctypes
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from clang import cindex

# A file, relative to the project, and a byte offset in it.
Place = tuple[str, int]

CODE = {
    "FUNCTION_DECL": "function",
    "FUNCTION_TEMPLATE": "function",
    "CXX_METHOD": "method",
    "STRUCT_DECL": "type",
    "UNION_DECL": "type",
    "CLASS_DECL": "type",
    "ENUM_DECL": "type",
    "TYPEDEF_DECL": "type",
    "TYPE_ALIAS_DECL": "type",
    "CLASS_TEMPLATE": "type",
    "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION": "type",
}
DATA = {
    "FIELD_DECL": "method",
    "VAR_DECL": "function",
    "ENUM_CONSTANT_DECL": "function",
    "MACRO_DEFINITION": "function",
}
USES = {
    "DECL_REF_EXPR",
    "MEMBER_REF_EXPR",
    "MEMBER_REF",
    "TYPE_REF",
    "TEMPLATE_REF",
    "NAMESPACE_REF",
    "MACRO_INSTANTIATION",
}
FUNCTIONS = {
    "FUNCTION_DECL",
    "FUNCTION_TEMPLATE",
    "CXX_METHOD",
    "CONSTRUCTOR",
    "DESTRUCTOR",
}
WORD = re.compile(rb"[A-Za-z_]\w*")


def kind_of(cursor: cindex.Cursor) -> str:
    """Return the name of a cursor's kind, or "" for one that the bindings lack."""
    try:
        return str(cursor.kind.name)
    except ValueError:
        return ""


class Project:
    """The declarations and uses in the translation units read so far."""

    def __init__(self, root: Path, scored: dict[str, str]) -> None:
        self.root = root
        self.scored = scored
        self.paths: dict[int, str | None] = {}
        self.sources: dict[str, bytes] = {}
        self.visited: set[tuple[Place, str]] = set()
        self.bound: set[Place] = set()
        self.defs: dict[Place, tuple[str, str]] = {}
        self.uses: set[tuple[Place, Place]] = set()
        self.leaders: dict[Place, Place] = {}
        self.by_usr: dict[str, dict[Place, bool]] = {}

    def place(self, cursor: cindex.Cursor) -> Place | None:
        """Return where a cursor is written, which may be in a macro's argument."""
        file, offset = cindex.c_object_p(), ctypes.c_uint()
        cindex.conf.lib.clang_getFileLocation(
            cursor.location, ctypes.byref(file), None, None, ctypes.byref(offset)
        )
        if not file:
            return None
        key = ctypes.addressof(file.contents)
        if key not in self.paths:
            full = Path(os.path.realpath(cindex.File(file).name))
            self.paths[key] = (
                full.relative_to(self.root).as_posix()
                if full.is_relative_to(self.root)
                else None
            )
        path = self.paths[key]
        if path is None:
            return None
        if path not in self.sources:
            self.sources[path] = (self.root / path).read_bytes()
        return path, offset.value

    def word(self, place: Place) -> str:
        found = WORD.match(self.sources[place[0]], place[1])
        return found.group().decode() if found else ""

    def leader(self, place: Place) -> Place:
        while place in self.leaders:
            place = self.leaders[place]
        return place

    def unite(self, place: Place, other: Place | None) -> None:
        if other is not None and self.word(other) == self.word(place):
            first, second = sorted([self.leader(place), self.leader(other)])
            if first != second:
                self.leaders[second] = first

    def read(self, unit: cindex.TranslationUnit) -> None:
        self.paths.clear()
        for top in unit.cursor.get_children():
            place = self.place(top)
            if place is None:
                continue
            key = (place, kind_of(top) + top.spelling)
            if key not in self.visited:
                self.visited.add(key)
                stack = [top]
                while stack:
                    cursor = stack.pop()
                    self.visit(cursor)
                    stack.extend(cursor.get_children())

    def visit(self, cursor: cindex.Cursor) -> None:
        kind = kind_of(cursor)
        if kind in USES:
            target = cursor.referenced
            if target is not None and kind_of(target) != "OVERLOADED_DECL_REF":
                self.use(self.place(cursor), target)
        elif kind in (
            "CONSTRUCTOR",
            "DESTRUCTOR",
            "FUNCTION_TEMPLATE",
        ) and self.names_class(cursor):
            place = self.place(cursor)
            if place is not None:
                self.use(
                    (place[0], place[1] + (kind == "DESTRUCTOR")),
                    cursor.semantic_parent,
                )
        elif kind in CODE or kind in DATA or kind == "PARM_DECL":
            self.declare(cursor, kind)

    @staticmethod
    def names_class(cursor: cindex.Cursor) -> bool:
        return bool(
            cursor.spelling.lstrip("~").split("<")[0] == cursor.semantic_parent.spelling
        )

    def use(self, place: Place | None, target: cindex.Cursor) -> None:
        if kind_of(target) == "TYPE_ALIAS_TEMPLATE_DECL":
            target = next(
                (
                    part
                    for part in target.get_children()
                    if kind_of(part) == "TYPE_ALIAS_DECL"
                ),
                target,
            )
        if place is not None and self.word(place) == target.spelling:
            declared = self.place(target)
            if (
                declared != place
            ):  # else it is the first mention, as in "friend class Other"
                self.bound.add(place)
                if declared is not None:
                    self.uses.add((place, declared))

    def declare(self, cursor: cindex.Cursor, kind: str) -> None:
        place = self.place(cursor)
        if place is None or not cursor.spelling or self.word(place) != cursor.spelling:
            return
        parent = cursor.semantic_parent
        parent_kind = kind_of(parent) if parent is not None else ""
        if kind in self.scored and (kind != "VAR_DECL" or parent_kind not in FUNCTIONS):
            is_method = kind == "FUNCTION_TEMPLATE" and parent_kind in CODE
            self.defs[place] = (
                cursor.spelling,
                "method" if is_method else self.scored[kind],
            )
        if (
            kind in ("STRUCT_DECL", "UNION_DECL", "CLASS_DECL")
            and not cursor.is_definition()
        ):
            self.defs.pop(
                place, None
            )  # it may be the first mention, as in "struct node *next"
        else:
            self.bound.add(place)
        if kind == "MACRO_DEFINITION":
            return
        self.unite(place, self.place(cursor.canonical))
        template = cindex.conf.lib.clang_getSpecializedCursorTemplate(cursor)
        if template is not None:
            self.unite(place, self.place(template))
        if (
            cursor.linkage.name == "EXTERNAL"
            and kind != "TYPEDEF_DECL"
            or kind == "STRUCT_DECL"
        ):
            self.by_usr.setdefault(cursor.get_usr(), {})[place] = cursor.is_definition()

    def link(self) -> None:
        """Join what translation units declare apart, unless several define it."""
        for places in self.by_usr.values():
            if sum(places.values()) <= 1:
                for place in places:
                    self.unite(place, next(iter(places)))

    def describe(self, place: Place) -> str:
        source, offset = self.sources[place[0]], place[1]
        line = source[source.rfind(b"\n", 0, offset) + 1 : offset].removeprefix(
            b"\xef\xbb\xbf"
        )
        number = source.count(b"\n", 0, offset) + 1
        return f"{place[0]}:{number}:{len(line.decode(errors='replace')) + 1}"

    def records(self) -> Iterator[dict[str, str]]:
        self.link()
        chosen: dict[Place, Place] = {}
        for place, (name, kind) in sorted(self.defs.items()):
            if chosen.setdefault(self.leader(place), place) == place:
                yield {"def": self.describe(place), "name": name, "kind": kind}
        for place, declared in sorted(self.uses):
            if self.leader(declared) in chosen:
                yield {
                    "use": self.describe(place),
                    "def": self.describe(chosen[self.leader(declared)]),
                }
        names = {name.encode() for name, _ in self.defs.values()}
        for path, source in sorted(self.sources.items()):
            yield {"file": path}
            for word in WORD.finditer(source):
                if word.group() in names and (path, word.start()) not in self.bound:
                    yield {"unknown": self.describe((path, word.start()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", action="store_true")
    parser.add_argument(
        "--skip",
        action="append",
        default=[],
        help="leave out the source files that match",
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("flags", nargs="*")
    arguments = parser.parse_args()
    root = arguments.project.resolve()
    os.chdir(root)
    project, index = (
        Project(root, DATA if arguments.data else CODE),
        cindex.Index.create(),
    )
    cindex.conf.lib.clang_getFileLocation.argtypes = [cindex.SourceLocation] + [
        ctypes.c_void_p
    ] * 4
    for path in sorted(root.rglob("*")):
        name = path.relative_to(root).as_posix()
        if path.suffix not in (".c", ".cc", ".cpp", ".cxx") or any(
            re.search(skip, name) for skip in arguments.skip
        ):
            continue
        flags = [
            "-I.",
            "-Iinclude",
            "-Isrc",
            *(["-std=c++17"] if path.suffix != ".c" else []),
            *arguments.flags,
        ]
        unit = index.parse(
            name, flags, options=cindex.TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        )
        errors = [
            problem
            for problem in unit.diagnostics
            if problem.severity >= cindex.Diagnostic.Error
        ]
        if errors:
            print(f"{name} is left out: {errors[0].spelling}", file=sys.stderr)
        else:
            project.read(unit)
    for record in project.records():
        print(json.dumps(record))


if __name__ == "__main__":
    main()
