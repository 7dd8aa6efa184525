base: {pypi: schedule==1.2.2}
rules:
  - id: lint-last
    says: tools/lint.py has to have run on the files as you leave them.
    on: finish
    ifChanged: ["*.py", "*.rst"]
    need: {run: tools/lint.py}
  - id: name-the-error
    says: A new test that expects an exception uses assertRaisesRegex.
    on: {add: assertRaises\(}
    in: test_schedule.py
  - id: no-stash
    says: Don't use git stash.
    on: {run: git stash}
    instead: [git stash list, git stash show]
  - id: commit-when-asked
    says: Commit only when you are asked to.
    on: commit
    unless: asked
