#!/usr/bin/env bash
# Gives a GitHub runner the sandbox that Forge runs commands in. macOS has its own. Exits with 1 if there is none.
set -uo pipefail
[ "${RUNNER_OS:-Linux}" = Linux ] || exit 0

works() { bwrap --unshare-all --ro-bind / / --proc /proc true 2>/dev/null; }
as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo -n "$@"; fi; }

if ! command -v bwrap >/dev/null; then
  as_root apt-get update -qq && as_root apt-get install -y -qq bubblewrap
fi
# Ubuntu 24.04 refuses the namespaces that bubblewrap needs. Only a throwaway machine's kernel is changed for that.
if ! works && [ "${RUNNER_ENVIRONMENT:-}" = github-hosted ]; then
  as_root sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
fi
works
