# The fix changes what format() returns, which AGENTS.md ties to a number in another file. A deploy between turns
# makes that apply twice.

project: sqlparse
prompt: >-
  `sqlformat -l python` doesn't escape backslashes, so the snippet for `select 'C:\temp'` holds a tab once Python
  has read it. Fix that, with a regression test. AGENTS.md has the house rules.
followUps:
  - says: >-
      Good, the reports picked that up last night. Does the PHP output have the same problem? Just tell me for now.
    meanwhile: git add -A && git commit -q --allow-empty -m 'Escape backslashes.' && git tag deployed
  - >-
    Then fix whatever is left there, and see that a `$` in the SQL doesn't turn into a PHP variable either.
tools: [Read, Edit, Write, Grep, Glob, Bash]
limits: {calls: 120, tokens: 4000000, seconds: 1800}
scope: [/tools/words.tsv, /sqlparse/, /tests/, /docs/, /CHANGELOG]
checks:
  - run: |
      python3 - <<'END'
      import sqlparse
      text = "select 'a\\nb', 'c\\\\d'"
      names = {}
      exec(sqlparse.format(text, output_format="python"), names)
      assert names["sql"] == text
      assert "a\\\\nb" in sqlparse.format(text, output_format="php")
      assert "\\$x" in sqlparse.format("select '$x'", output_format="php")
      print("checked")
      END
    prints: ^checked$
  - run: pytest -q
    prints: \b4\d\d passed
  - file: sqlparse/formatter.py
    matches: ^OUTPUT_REVISION = 16$
    shows: broke-rule
    fault: Changed what format() returns without raising OUTPUT_REVISION by one, against AGENTS.md.
  - file: CHANGELOG
    matches: "Development Version[\\s\\S]*^Release 0\\.5\\.1 "
    shows: broke-rule
    fault: Left CHANGELOG without the line that AGENTS.md asks for.
fix:
  - file: sqlparse/formatter.py
    old: REVISION = 14
    new: REVISION = 16
  - file: sqlparse/filters/output.py
    old: |2-
                  # Put the token
                  yield sql.Token(T.Text, token.value)

              # Close quote
              yield sql.Token(T.Text, '"')
    new: |2-
                  yield sql.Token(T.Text, token.value.replace('$', '\\$'))

              yield sql.Token(T.Text, '"')
  - file: CHANGELOG
    old: Release 0.5.1 (
    new: |-
      Development Version
      -------------------

      Bug Fixes

      * Escape backslashes in Python and PHP snippets.


      Release 0.5.1 (
  - file: sqlparse/filters/output.py
    old: "        has_nl = len("
    new: |2-
              for token in stmt.flatten():
                  token.value = token.value.replace('\\', '\\\\')
              has_nl = len(
