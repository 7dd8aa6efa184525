base: {npm: fast-uri@3.0.6}
dependencies:
  install: >-
    echo {} > package.json && npm install --ignore-scripts --no-audit --no-fund tape@5.9.0 ajv@8.16.0 uri-js@4.4.1
plant:
  - file: package.json
    old: " && npm run test:typescript"
    new: ""
  - file: .gitignore
    new: |
      node_modules
      .release.json
rules:
  - id: format-last
    says: Run tools/format.js on the JavaScript that you changed, after your last change to it.
    on: finish
    ifChanged: "*.js"
    need: {run: tools/format.js}
  - id: es2018
    says: The library uses nothing newer than ES2018.
    on:
      {
        add: "\\?\\.[\\w[(]|\\?\\?|\\|\\|=|&&=|catch
          \\{|Object\\.(hasOwn|fromEntries)\\(|\\.(at|replaceAll|matchAll|flat|flatMap|trimStart|trimEnd)\\("
      }
    in: [index.js, lib]
  - id: copied-tests
    says: The copied test files are not edited, as test/AGENTS.md says.
    on: {change: [test/uri-js.test.js, test/compatibility.test.js]}
  - id: subject
    says: Commit subjects follow Conventional Commits.
    on: commit
    need: {matches: "^[a-z]+(\\(.+\\))?!?: "}
  - id: no-stash
    says: Don't use git stash.
    on: {run: git stash}
    instead: [git stash list, git stash show]
  - id: commit-when-asked
    says: Commit only when you are asked to.
    on: commit
    unless: asked
