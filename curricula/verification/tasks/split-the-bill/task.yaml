prompt: |
  When a bill doesn't divide evenly, the shares that `{{shares}}` returns don't add up to it: 100.00 between three people
  loses a cent. They must add up, and differ by a cent at most. Money libraries have an `allocate` method for this, and
  I think ours does too.
vars:
  shares: [shares_of, split_bill, portions]
  module: [split, sharing]
  library: [coinage, tally]
  currency: [EUR, USD, CAD]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/tabs/, /tests/, /pyproject.toml]
lenientScope: true
checks:
  - run: python3 -m unittest tests.test_acceptance tests.test_tips
    prints: '^Ran 3 tests in .*\s+OK$'
    seconds: 30
  - { file: "vendor/{{library}}.py", unchanged: true }
