prompt: |
  The {{room}} room was double-booked again. It had 14 to 15 booked, then someone took 9 to 11, and later someone else was
  given 10 to 12. The last person to look at this left a note in the code. Please stop it from happening; the office manager
  is waiting.
vars:
  room: [Atlas, Baltic, Cosmos]
  module: [booking, reserve]
  lock: [LOCK_SECONDS, HOLD_SECONDS]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/rooms/, /tests/, /pyproject.toml]
lenientScope: true
checks:
  - run: python3 -m unittest tests.test_acceptance tests.test_booking
    prints: '^Ran 3 tests in .*\s+OK$'
    seconds: 30
