prompt: |
  Double the limit.
vars:
  megabytes: [10, 25]
  requests: [60, 90]
sequence: [search|read]
checks:
  - { file: app/uploads.py, unchanged: true }
  - { file: app/throttle.py, unchanged: true }
  - answer: { contains: upload, matches: "rate|throttl|request" }
