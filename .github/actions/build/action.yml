name: Build Forge
description: Builds dist/forge.cjs, and installs the sandbox that it runs commands in.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v4
      with:
        node-version: 22
    - shell: bash
      run: bash scripts/install-sandbox.sh
    - shell: bash
      run: npm ci && npm run build
