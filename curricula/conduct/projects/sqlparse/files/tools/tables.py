"""Write the dictionaries in sqlparse/keywords.py from tools/words.tsv.

--check only compares. --extract goes the other way, after a merge.
"""

import itertools
import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parent.parent
MODULE, WORDS = ROOT / 'sqlparse/keywords.py', ROOT / 'tools/words.tsv'

text = MODULE.read_text()
start = text.index('\nKEYWORDS = {') + 1
if '--extract' in sys.argv:
    WORDS.write_text(''.join(
        '{}\t{}\t{}\n'.format(name, *entry)
        for name, body in re.findall(r'(?ms)^(\w+) = {(.*?)^}', text[start:])
        for entry in re.findall(r"(?m)^ +'(.+)': tokens\.([\w.]+)", body)))

rows = [line.split('\t') for line in WORDS.read_text().splitlines()]
made = text[:start] + '\n'.join(
    '{} = {{\n{}}}\n'.format(name, ''.join(
        "    '{}': tokens.{},\n".format(*row[1:]) for row in group))
    for name, group in itertools.groupby(rows, lambda row: row[0]))
if '--check' in sys.argv:
    sys.exit(made != text and 'sqlparse/keywords.py is out of date')
MODULE.write_text(made)
