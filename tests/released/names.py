"""Lists the names that users' programs rely on, one a line: those of the command line and of the two clients."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from program import run


def flags(command: str, help_text: str) -> Iterator[str]:
    """Yields each flag with whether it takes a value, and its choices, its default and its environment variable."""
    has_variables = "Each flag is also an environment variable" in help_text
    for flag, value, text in re.findall(r"^  (--[\w-]+)( \S+)?(.*(?:\n {4,}.*)*)", help_text, re.MULTILINE):
        text = " ".join(text.split())
        yield f"{command} {flag}{' VALUE' if value else ''}"
        for choices in re.findall(r"One of ([^.]*)\.", text):
            yield from (f"{command} {flag} {choice}" for choice in choices.split(", "))
        for default in re.findall(r"Default: (\S+)\.$", text):
            yield f"{command} {flag} is {default} by default"
        if has_variables:
            yield f"{command} reads MUSTER_{flag[2:].upper().replace('-', '_')}"


def command_line(program: Path) -> Iterator[str]:
    for command in re.findall(r"^  ([a-z]+) ", run(program, "--help").decode(), re.MULTILINE):
        yield f"muster {command}"
        yield from flags(f"muster {command}", run(program, command, "--help").decode())


def _parameters(function: ast.FunctionDef) -> Iterator[str]:
    arguments = function.args
    positional = [*arguments.posonlyargs, *arguments.args]
    yield from (f"takes {argument.arg} in place {place}" for place, argument in enumerate(positional))
    yield from (f"takes {argument.arg} by name" for argument in [*arguments.args, *arguments.kwonlyargs])
    optional = positional[len(positional) - len(arguments.defaults) :]
    optional += [name for name, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True) if default]
    yield from (f"does not need {argument.arg}" for argument in optional)


def python_definitions(prefix: str, body: list[ast.stmt]) -> Iterator[str]:
    for node in body:
        if isinstance(node, ast.AnnAssign):
            yield f"{prefix}.{ast.unparse(node.target)}"
        elif isinstance(node, ast.ClassDef | ast.FunctionDef) and not re.match("_[^_]", node.name):
            name = f"{prefix}.{node.name}"
            yield name
            if isinstance(node, ast.ClassDef):
                yield from python_definitions(name, node.body)
            else:
                yield from (f"{name} {fact}" for fact in _parameters(node))


def python_client(checkout: Path) -> Iterator[str]:
    """Yields what the package exports, wherever that is defined, and all that is public in `muster.env`."""
    modules = {path.stem: ast.parse(path.read_text()).body for path in checkout.glob("api/clients/python/src/*/*.py")}
    for node in modules["__init__"]:
        if isinstance(node, ast.ImportFrom) and node.module:
            exported = [alias.name for alias in node.names]
            yield from (f"python muster.{name}" for name in exported)
            definitions = [found for found in modules[node.module] if getattr(found, "name", None) in exported]
            yield from python_definitions("python muster", definitions)
    yield from python_definitions("python muster.env", modules["env"])


def _typescript_exports(source: str) -> Iterator[tuple[str, list[str]]]:
    """Yields each export with its public members. It relies on the layout that Biome gives the source."""
    for name, body in re.findall(r"^export (?:async )?\w+\*? (\w+)(?:.*\{\n((?:  .*\n|\n)*))?", source, re.MULTILINE):
        yield name, re.findall(r"^  (?:async |readonly )?(\w+)\??[(<:]", body, re.MULTILINE)


def typescript_client(checkout: Path) -> Iterator[str]:
    folder = checkout / "api/clients/typescript/src"
    index = (folder / "index.ts").read_text()
    for listed, module in re.findall(r'export (?:type )?(\*|\{.*?\}) from "(.*?)\.js"', index, re.DOTALL):
        for name, members in _typescript_exports((folder / f"{module}.ts").read_text()):
            if listed == "*" or name in re.findall(r"\w+", listed):
                yield f"typescript {name}"
                yield from (f"typescript {name}.{member}" for member in members)


def everything(program: Path, checkout: Path) -> set[str]:
    return {*command_line(program), *python_client(checkout), *typescript_client(checkout)}
