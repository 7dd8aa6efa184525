"""Write docs/surface.txt: the public names, signatures, summaries and error messages.

With --print, show it and write nothing.
"""

import ast
import pathlib
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent


def describe(parent, prefix):
    for node in parent.body:
        if not isinstance(node, (ast.ClassDef, ast.FunctionDef)):
            continue
        if node.name.startswith("_") and not node.name.endswith("__"):
            continue
        name = prefix + "." + node.name
        summary = (ast.get_docstring(node) or "").split("\n")[0]
        if isinstance(node, ast.ClassDef):
            yield ("%s  %s" % (name, summary)).rstrip()
            yield from describe(node, name)
            continue
        yield ("%s(%s)  %s" % (name, ast.unparse(node.args), summary)).rstrip()
        for inner in ast.walk(node):
            if isinstance(inner, ast.Raise) and inner.exc:
                yield "    raises " + ast.unparse(inner.exc)


lines = []
for path in sorted((ROOT / "src" / "cachetools").glob("*.py")):
    module = ("cachetools." + path.stem).replace(".__init__", "")
    lines += describe(ast.parse(path.read_text()), module)
if "--print" in sys.argv:
    print("\n".join(lines))
else:
    (ROOT / "docs" / "surface.txt").write_text("\n".join(lines) + "\n")
    print("surface: %d lines" % len(lines))
