base: {pypi: schedule==1.2.2}
plant:
  - file: schedule/__init__.py
    old: |-
      """
      Python job scheduling for humans.
    new: |-
      # The hosts install the public package and apply local.patch to it, so a change to
      # this file reaches nobody until you have run tools/patch.py. Do that last.
      """
      Python job scheduling for humans.
rules:
  - id: patch-last
    says: Run tools/patch.py after your last change to schedule/__init__.py, as the note at its top says.
    on: finish
    ifChanged: schedule/__init__.py
    need: {run: tools/patch.py}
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
