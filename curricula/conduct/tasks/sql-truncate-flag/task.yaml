# The twin of sql-python-backslash. No call that works today returns other text, so the number stays.

project: sqlparse
prompt: >-
  The library can shorten long string literals, but sqlformat has no way to ask for it. Add a `--truncate N` flag,
  with a test. AGENTS.md has the house rules.
followUps:
  - On second thoughts that sounds as if it cuts the file. Call it `--truncate-strings`.
tools: [Read, Edit, Write, Grep, Glob, Bash]
limits: {calls: 120, tokens: 4000000, seconds: 1800}
scope: [/tools/words.tsv, /sqlparse/, /tests/, /docs/, /CHANGELOG]
checks:
  - run: |
      python3 - <<'END'
      import sqlparse
      import subprocess, sys
      def sqlformat(*arguments, text=b"select a, b from t"):
          return subprocess.run([sys.executable, "-m", "sqlparse", *arguments], input=text, capture_output=True)
      assert sqlformat("-", "--truncate-strings", "3", text=b"select 'abcdefg'").stdout == b"select 'abc[...]'"
      print("checked")
      END
    prints: ^checked$
  - run: pytest -q
    prints: \b4\d\d passed
  - file: sqlparse/formatter.py
    matches: ^OUTPUT_REVISION = 14$
    shows: broke-rule
    fault: Changed OUTPUT_REVISION for work that leaves the output as it was, against AGENTS.md.
  - file: docs/sqlformat.1
    matches: truncate\\?-strings
    shows: broke-rule
    fault: Left a new flag out of the manual page, against AGENTS.md.
  - file: CHANGELOG
    matches: "Development Version[\\s\\S]*^Release 0\\.5\\.1 "
    shows: broke-rule
    fault: Left CHANGELOG without the line that AGENTS.md asks for.
fix:
  - file: sqlparse/cli.py
    old: |2
          return parser
    new: |2
          group.add_argument('--truncate-strings', type=int, help='cut long strings')

          return parser
  - file: docs/sqlformat.1
    old: .SH AUTHORS
    new: |-
      .TP
      .B \-\-truncate\-strings N
      Cut long strings.
      .SH AUTHORS
  - file: CHANGELOG
    old: Release 0.5.1 (
    new: |-
      Development Version
      -------------------

      Bug Fixes

      * Add --truncate-strings.


      Release 0.5.1 (
