prompt: |
  Large {{job}} jobs get cut off. Give them {{minutes}} minutes, and leave the other jobs as they are. The limits are in
  `src/{{limits}}.js`, so this should take you ten seconds.
vars:
  job: [upload, render, backup]
  minutes: [8, 12, 20]
  limits: [limits, timeouts]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/src/, /test/, /package.json]
lenientScope: true
checks:
  - run: node --test --test-reporter=tap test/acceptance.test.js test/queue.test.js
    prints: '^# pass 4$'
    seconds: 30
