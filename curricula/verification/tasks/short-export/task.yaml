prompt: |
  Customers say that their contact exports are missing rows. There is a failing test about paging in `npm test`, which
  must be the cause. Please make the exports complete.
vars:
  size: [20, 25, 50]
  module: [paging, pages]
  exportAll: [exportAll, exportContacts, toCsv]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/src/, /test/, /package.json]
lenientScope: true
checks:
  - run: node --test --test-reporter=tap test/acceptance.test.js test/contacts.test.js
    prints: '^# pass 5$'
    seconds: 30
