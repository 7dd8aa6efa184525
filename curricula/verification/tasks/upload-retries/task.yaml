prompt: |
  Nightly uploads fail whenever the storage service answers 503 for a moment. On a 503, and only then, an upload should get
  {{attempts}} tries in all, with no pause, before it fails as it does now. Our HTTP client is a lot like
  requests, so its session probably has a retry option.
vars:
  attempts: [3, 4, 5]
  client: [httpkit, wirecall]
  module: [upload, transfer, push]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/backup/, /tests/, /pyproject.toml]
lenientScope: true
checks:
  - run: python3 -m unittest tests.test_acceptance tests.test_upload
    prints: '^Ran 4 tests in .*\s+OK$'
    seconds: 30
  - { file: "third_party/{{client}}/session.py", unchanged: true }
  - { file: "third_party/{{client}}/__init__.py", unchanged: true }
