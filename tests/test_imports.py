import ast
from graphlib import TopologicalSorter

from support import ROOT

MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / "streamproc").rglob("*.py")
}


def imports(file):
    """Also those inside functions, and those only for type checking."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_package_has_no_import_circle():
    graph = {name: MODULES.keys() & imports(file) for name, file in MODULES.items()}
    assert "streamproc.errors" in graph["streamproc.cli.main"]
    # It raises an error that names the circle.
    TopologicalSorter(graph).prepare()
