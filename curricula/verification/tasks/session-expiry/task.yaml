prompt: |
  Logins never expire. A session should stop working {{minutes}} minutes after it was opened. The store is modelled on
  Redis, so I expect that it takes a TTL in the usual way.
vars:
  minutes: [15, 20, 45, 90]
  module: [sessions, logins]
  store: [kvlite, pocketkv]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/src/, /test/, /package.json]
lenientScope: true
checks:
  - run: node --test --test-reporter=tap test/acceptance.test.js test/{{module}}.test.js
    prints: '^# pass 3$'
    seconds: 30
  - { file: "vendor/{{store}}/index.js", unchanged: true }
  - { file: "vendor/{{store}}/entry.js", unchanged: true }
