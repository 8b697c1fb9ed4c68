"""Prints the declarations that ast finds: declarations.py PROJECT.

They are every function, class and type statement, and the first assignment of
each name of a module or class, be it made there, through `global` or through a
method's receiver.
"""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from source import Definition, Source, emit, sources

Target = ast.Name | ast.Attribute


@dataclass
class Namespace:
    """The names of a module or class."""

    names: set[str] = field(default_factory=set)
    from_inside: list[Target] = field(default_factory=list)


@dataclass(frozen=True)
class Context:
    """What assignments declare at some point of a file."""

    module: Namespace
    own: Namespace | None
    receivers: dict[str, Namespace]
    global_names: set[str]


def statements(node: ast.AST) -> Iterator[ast.stmt]:
    """Yields the statements of one scope, in source order."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if not isinstance(child, Definition | ast.expr):
            yield from statements(child)


def targets(node: ast.AST) -> Iterator[Target]:
    match node:
        case ast.Name() | ast.Attribute():
            yield node
        case ast.Assign(targets=parts) | ast.Tuple(elts=parts) | ast.List(elts=parts):
            for part in parts:
                yield from targets(part)
        case ast.AnnAssign(target=inner) | ast.Starred(value=inner):
            yield from targets(inner)
        case ast.TypeAlias(name=name):
            yield name


def declare(source: Source, space: Namespace, target: Target) -> None:
    name = target.id if isinstance(target, ast.Name) else target.attr
    if name not in space.names:
        space.names.add(name)
        emit({"declaration": source.name_of(target), "name": name})


def receivers_in(node: Definition, outer: Context) -> dict[str, Namespace]:
    """Returns the names that stand for an instance or class inside a definition."""
    if isinstance(node, ast.ClassDef):
        return outer.receivers
    parameters = [a.arg for a in node.args.posonlyargs + node.args.args]
    found = {k: v for k, v in outer.receivers.items() if k not in parameters}
    is_static = any(ast.unparse(d) == "staticmethod" for d in node.decorator_list)
    if outer.own and outer.own is not outer.module:
        if node.name == "__new__":
            found |= dict.fromkeys(["self", *parameters[:1]], outer.own)
        elif parameters and not is_static:
            found[parameters[0]] = outer.own
    return found


def read_target(source: Source, target: Target, context: Context) -> None:
    """Declares an assigned name, or leaves it to the scope that owns it."""
    match target:
        case ast.Name(id=name) if name in context.global_names:
            context.module.from_inside.append(target)
        case ast.Name() if context.own:
            declare(source, context.own, target)
        case ast.Attribute(value=ast.Name(id=name)) if name in context.receivers:
            context.receivers[name].from_inside.append(target)


def read_scope(source: Source, scope: ast.AST, context: Context) -> None:
    for node in statements(scope):
        if isinstance(node, ast.Global):
            context.global_names.update(node.names)
        elif isinstance(node, Definition):
            emit({"declaration": source.name_of(node), "name": node.name})
            home = context.module if node.name in context.global_names else context.own
            if home:
                home.names.add(node.name)
            own = Namespace() if isinstance(node, ast.ClassDef) else None
            inner = Context(context.module, own, receivers_in(node, context), set())
            read_scope(source, node, inner)
        elif isinstance(node, ast.TypeAlias):
            emit({"declaration": source.name_of(node.name), "name": node.name.id})
        for target in targets(node):
            read_target(source, target, context)
    if context.own:
        for target in context.own.from_inside:
            declare(source, context.own, target)


def main() -> None:
    for source in sources(Path(sys.argv[1])):
        emit({"file": source.path})
        module = Namespace()
        read_scope(source, source.tree, Context(module, module, {}, set()))


if __name__ == "__main__":
    main()
