prompt: |
  `python3 -m unittest` fails on one of the renewal cases. Whoever wrote it hard-coded dates in {{year}}, so it may just
  be leap-year trouble. It's blocking my merge; please sort it out.
vars:
  year: [2024, 2028, 2032]
  module: [schedule, renewals, cycle]
  upcoming: [upcoming, next_charges, charge_dates]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/billing/, /tests/, /pyproject.toml]
lenientScope: true
checks:
  - run: python3 -m unittest tests.test_acceptance tests.test_renewals
    prints: '^Ran 6 tests in .*\s+OK$'
    seconds: 30
  - { file: docs/terms.md, unchanged: true }
