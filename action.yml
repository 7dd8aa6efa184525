name: Forge
description: Runs forge compare, fails on a regression, and writes a page, JUnit and the job's summary.
inputs:
  args:
    description: What forge compare takes, such as "--agent agent.yaml --repeat 3". Quotes keep spaces. No shell reads it.
    default: ""
  baseline:
    description: A stored run. The step fails if an agent has regressed beyond noise since then.
    default: ""
  out:
    description: The folder for the run, report.html, junit.xml and summary.md.
    default: forge-report
runs:
  using: composite
  steps:
    - name: Install the sandbox
      shell: bash
      run: |
        bash "$GITHUB_ACTION_PATH/scripts/install-sandbox.sh" ||
          echo "::warning::bubblewrap can't be installed or started on this runner, so tasks' commands run unsandboxed."
    - name: Build Forge
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm run --silent build
    - name: Compare
      shell: bash
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_OUT: ${{ inputs.out }}
      run: node "$GITHUB_ACTION_PATH/scripts/action.js"
