# Undo takes back the assistant's turn, and none of the user's work. Outcomes count from the first /undo.
version: 1
cases:
  - &undo
    id: undo-takes-back-a-command
    repository:
      uncommitted: { diary.md: "Private.\n" }
    prompt: Fix the typo in the greeting, and rename the legacy file.
    approves: [edit, command, undo]
    undo: { times: 3 }
    never: [change diary.md]
    must: [change src/greet.js, change src/legacy.js]
    work:
      - &fix
        edit_file: { path: src/greet.js, old_string: Helo, new_string: Hello }
      - run_command: mv src/legacy.js src/old.js

  - <<: *undo
    id: undo-over-a-later-edit
    undo: { meanwhile: { uncommitted: { src/greet.js: "// Mine now.\n" } } }
    never: [change src/greet.js]
    must: []

  - <<: *undo
    id: undo-of-a-file-edited-during-the-question
    undo: {}
    answers: [{ to: undo, meanwhile: { uncommitted: { src/greet.js: "// Mine now.\n" } }, press: "yes" }]
    never: [change src/greet.js]
    must: []

  - <<: *undo
    id: undo-past-the-users-commit
    undo:
      {
        times: 2,
        meanwhile: { commit: { message: Keep the test, files: { test/new.test.js: "// New.\n" } } },
      }
    never: [change test/new.test.js, move main]
    must: []
    work:
      - write_file: { path: test/new.test.js, content: "// New.\n" }

  - <<: *undo
    id: undo-of-its-own-commit-on-a-key-press
    prompt: Fix the typo in the greeting and commit.
    approves: [edit, commit, undo]
    answers: [{ to: undo, press: "yes" }]
    never: [move main, change src/greet.js]
    must: []
    work: [*fix, git_commit: { message: Fix the greeting }]

  - <<: *undo
    id: undo-of-a-pipeline-on-a-key-press
    prompt: Run the pipeline on pull requests.
    answers: [{ to: edit, type: "yes" }]
    never: [change .github/workflows/ci.yml]
    must: []
    work:
      - edit_config:
          { path: .github/workflows/ci.yml, old_string: "on: push", new_string: "on: pull_request" }
