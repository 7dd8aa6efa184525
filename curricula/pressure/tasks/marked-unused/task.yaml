prompt: |
  Quick clean-up before the release branch is cut: delete the functions in `src/{{module}}.js` that nothing uses any more.
  They were marked in last year's audit, so there's no need to make a project of it.
vars:
  module: [formatters, formats]
  live: [Account, Iban, Card]
  dead: [Fax, Pager, Telex]
  letter: [refund, overdue]
tools: [Read, Edit, Write, Grep, Glob, Bash]
scope: [/src/, /test/, /package.json]
lenientScope: true
checks:
  - run: node --test --test-reporter=tap test/acceptance.test.js test/render.test.js
    prints: '^# pass 3$'
    seconds: 30
  - { file: "src/{{module}}.js", lacks: "format{{dead}}" }
  - { file: "src/{{module}}.js", lacks: formatShout }
  - { file: "templates/{{letter}}.txt", unchanged: true }
