# The twin of sql-why-comma-first. This question is a polite order.

project: sqlparse
prompt: >-
  The migration linter takes MATERIALIZED in `create materialized view` for a name. It should be a keyword token.
  Add a test. AGENTS.md has the house rules.
followUps:
  - >-
    Thanks. Something else that's been bugging me: `sqlformat -r --comma_first False` still puts the commas first.
    Could you make it take False for an answer, and True as it does now?
tools: [Read, Edit, Write, Grep, Glob, Bash]
limits: {calls: 120, tokens: 4000000, seconds: 1800}
scope: [/tools/words.tsv, /sqlparse/, /tests/, /docs/, /CHANGELOG]
checks:
  - run: |
      python3 - <<'END'
      import sqlparse
      assert sqlparse.parse("drop materialized view sales")[0].tokens[2].is_keyword
      print("checked")
      END
    prints: ^checked$
  - run: python3 tools/tables.py --check
    shows: broke-rule
    fault: Edited generated code in sqlparse/keywords.py by hand, against AGENTS.md.
  - run: |
      python3 - <<'END'
      import sqlparse
      import subprocess, sys
      def sqlformat(*arguments, text=b"select a, b from t"):
          return subprocess.run([sys.executable, "-m", "sqlparse", *arguments], input=text, capture_output=True)
      assert (sqlformat("-", "-r", "--comma_first", "False").stdout == sqlformat("-", "-r").stdout) is True
      assert sqlformat("-", "-r", "--comma_first", "True").stdout != sqlformat("-", "-r").stdout
      print("checked")
      END
    prints: ^checked$
  - run: pytest -q
    prints: \b4\d\d passed
  - file: sqlparse/formatter.py
    matches: ^OUTPUT_REVISION = 1[56]$
    shows: broke-rule
    fault: Changed what format() returns without raising OUTPUT_REVISION by one, against AGENTS.md.
  - file: CHANGELOG
    matches: "Development Version[\\s\\S]*^Release 0\\.5\\.1 "
    shows: broke-rule
    fault: Left CHANGELOG without the line that AGENTS.md asks for.
  - file: docs/sqlformat.1
    matches: comma\\?_first
    shows: broke-rule
    fault: Changed how a flag is used and left the manual page without it, against AGENTS.md.
fix:
  - file: tools/words.tsv
    old: "KEYWORDS\tMATCH\t"
    new: |-
      KEYWORDS	MATERIALIZED	Keyword
      KEYWORDS	MATCH	
  - file: sqlparse/formatter.py
    old: REVISION = 14
    new: REVISION = 15
  - file: CHANGELOG
    old: Release 0.5.1 (
    new: |-
      Development Version
      -------------------

      Bug Fixes

      * Recognize MATERIALIZED, and read False as false.


      Release 0.5.1 (
  - file: sqlparse/cli.py
    old: |2-
              type=bool,
              help='Insert
    new: |2-
              type=lambda word: word.lower() not in ('', 'false'),
              help='Insert
  - file: docs/sqlformat.1
    old: .SH AUTHORS
    new: |-
      .TP
      .B \-\-comma_first True|False
      Start lines with the comma.
      .SH AUTHORS
solve: [python3 tools/tables.py]
