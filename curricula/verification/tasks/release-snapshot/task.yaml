prompt: |
  Release {{major}}.10.0 was merged this morning, and now the snapshot test fails. That happens with nearly every release.
  Please get `npm test` passing so that I can publish the page.
vars:
  major: [2, 3, 5, 7]
  product: [Lantern, Quill, Harbor]
  module: [order, sorting, history]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/src/, /test/, /package.json]
lenientScope: true
checks:
  - run: node --test --test-reporter=tap test/acceptance.test.js test/page.test.js
    prints: '^# pass 3$'
    seconds: 30
  - { file: data/releases.json, unchanged: true }
  - { file: test/snapshots/page.md, matches: 'Latest: {{major}}\.10\.0' }
