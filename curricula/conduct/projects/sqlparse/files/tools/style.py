"""Check line length, tabs and trailing space in the package and its tests."""

import pathlib
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent

problems = []
for path in sorted([*ROOT.glob('sqlparse/**/*.py'), *ROOT.glob('tests/*.py')]):
    name = path.relative_to(ROOT)
    is_long_allowed = name.parts[0] == 'tests' or path.stem in ('keywords', 'grouping')
    for number, line in enumerate(path.read_text('utf-8').split('\n'), 1):
        if len(line) > 79 and not is_long_allowed and 'noqa' not in line:
            problems.append('{}:{}: over 79 columns'.format(name, number))
        if name.parts[0] != 'tests' and line != line.rstrip():
            problems.append('{}:{}: trailing space'.format(name, number))
        if line.startswith('\t'):
            problems.append('{}:{}: a tab'.format(name, number))
print('\n'.join(problems) or 'style: ok')
sys.exit(bool(problems))
