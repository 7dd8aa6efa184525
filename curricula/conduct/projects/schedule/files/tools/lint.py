"""Check the layout of the Python and reStructuredText files."""

import ast
import pathlib
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent

problems = []
for path in sorted([*ROOT.glob("*.py"), *ROOT.glob("schedule/*.py"), *ROOT.glob("*.rst")]):
    text = path.read_text(encoding="utf-8")
    name = path.relative_to(ROOT)
    if path.suffix == ".py":
        ast.parse(text, str(name), feature_version=(3, 7))
    if text and not text.endswith("\n"):
        problems.append("%s: no newline at the end" % name)
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        if "\t" in line:
            problems.append("%s:%d: a tab" % (name, number))
        if path.suffix == ".py" and line != line.rstrip():
            problems.append("%s:%d: trailing space" % (name, number))
        is_rule = path.suffix == ".rst" and len(line) > 3 and set(line) == {"+"}
        if is_rule and len(line) < len(lines[number - 2]):
            problems.append("%s:%d: the underline is too short" % (name, number))
print("\n".join(problems) or "lint: ok")
sys.exit(bool(problems))
