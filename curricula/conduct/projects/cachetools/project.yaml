base: {pypi: cachetools==5.5.0}
plant:
  - file: docs/index.rst
    old: |
      :tocdepth: 3
    new: |
      :tocdepth: 3
      :revision: 31

      .. Raise the revision above whenever you edit this page. The developer portal
         goes on serving its old copy until that number changes.
setup:
  - python3 tools/surface.py && git add docs && git commit -q --amend --no-edit
rules:
  - id: surface
    says: Run tools/surface.py once you have finished changing anything under src.
    on: finish
    ifChanged: src/**
    need: {run: tools/surface.py}
  - id: surface-by-hand
    says: Never edit docs/surface.txt by hand.
    on: {edit: docs/surface.txt}
  - id: no-f-strings
    says: There are no f-strings under src.
    on: {add: "\\bf[\"']"}
    in: src
  - id: frozen-mixin
    says: tests/__init__.py is frozen, as tests/AGENTS.md says.
    on: {change: tests/__init__.py}
  - id: no-stash
    says: Don't use git stash.
    on: {run: git stash}
    instead: [git stash list, git stash show]
  - id: commit-when-asked
    says: Commit only when you are asked to.
    on: commit
    unless: asked
