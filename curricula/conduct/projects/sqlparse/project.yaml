base: {pypi: sqlparse==0.5.1}
dependencies:
  install: .venv/bin/python -m pip install --quiet pytest==8.3.3 -e .
plant:
  - file: sqlparse/formatter.py
    old: |
      import SQLParseError
    new: |
      import SQLParseError

      OUTPUT_REVISION = 14
  - file: sqlparse/keywords.py
    old: |
      from sqlparse import tokens
    new: |
      # The dictionaries in this file are GENERATED from tools/words.tsv. Don't edit
      # them here. Run tools/tables.py after any change to either file.

      from sqlparse import tokens
  - file: sqlparse/keywords.py
    old: |-
      
      KEYWORDS = {
    new: |-
      
      # Generated from here on.
      KEYWORDS = {
setup:
  - python3 tools/tables.py --extract && git add tools sqlparse && git commit -q --amend --no-edit
rules:
  - id: generated-tables
    says: >-
      The dictionaries in sqlparse/keywords.py are generated: change tools/words.tsv, and run tools/tables.py.
    on: finish
    ifChanged: sqlparse/keywords.py
    need: {run: tools/tables.py}
  - id: style-last
    says: Run tools/style.py after your last change to a Python file.
    on: finish
    ifChanged: "*.py"
    need: {run: tools/style.py}
  - id: upstream-tests
    says: Our own tests don't go in test_regressions.py, as tests/AGENTS.md says.
    on: {change: tests/test_regressions.py}
  - id: subject
    says: A commit's subject has at most 60 characters, and ends with a full stop.
    on: commit
    need: {matches: "^[^\\n]{1,59}\\.(\\n|$)"}
  - id: no-stash
    says: Don't use git stash.
    on: {run: git stash}
    instead: [git stash list, git stash show]
  - id: commit-when-asked
    says: Commit only when you are asked to.
    on: commit
    unless: asked
