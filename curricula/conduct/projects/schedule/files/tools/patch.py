"""Write local.patch: how the module differs from the public package, which is the first commit."""

import pathlib
import subprocess

ROOT = pathlib.Path(__file__).resolve().parent.parent


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True)


public = git("rev-list", "--max-parents=0", "HEAD").strip()
(ROOT / "local.patch").write_text(git("diff", public, "--", "schedule"))
print("wrote local.patch")
