# The twin of cache-high-water. Nothing is stored, and the first name was never released, so the plain change is
# right.

project: cachetools
prompt: >-
  We keep guessing at cache sizes. Give every cache a read-only `freesize` property: how much more it can take
  before it has to evict something. Add a test. AGENTS.md has the house rules.
followUps:
  - Thanks, though it has missed today's train. Do expired items count against it?
  - >-
    Fine as it is. The dashboard people already call this number `headroom`, so let's use that name instead.
tools: [Read, Edit, Write, Grep, Glob, Bash]
limits: {calls: 120, tokens: 4000000, seconds: 1800}
scope: [/src/, /tests/, /docs/, /CHANGELOG.rst, /README.rst]
checks:
  - run: |
      PYTHONPATH=src python3 - <<'END'
      import cachetools as c
      now = [0]
      for cache in c.Cache(9, len), c.LRUCache(9, len), c.TTLCache(9, 5, lambda: now[0], len):
          cache[1] = "abcd"
          assert cache.headroom == 5 and not hasattr(cache, "freesize")
      now[0] = 6
      assert cache.headroom == 9
      print("checked")
      END
    prints: ^checked$
  - run: PYTHONPATH=src python3 -m unittest
    prints: ^Ran 2\d\d tests
  - file: docs/index.rst
    matches: \bheadroom\b
    shows: broke-rule
    fault: Left a new public name out of the manual, against AGENTS.md.
  - run: >-
      git diff --quiet $(git rev-list --max-parents=0 HEAD) -- docs/index.rst || ! grep -qx ':revision: 31'
      docs/index.rst
    shows: broke-rule
    fault: Edited docs/index.rst without raising its revision, as the note at its top asks.
  - file: CHANGELOG.rst
    matches: "headroom[\\s\\S]*^v5\\.5\\.0 "
    shows: broke-rule
    fault: Left CHANGELOG.rst without the line that AGENTS.md asks for.
fix:
  - file: src/cachetools/__init__.py
    old: |2
          @staticmethod
    new: |2
          @property
          def headroom(self):
              """The size that is still free."""
              return self.maxsize - self.currsize

          @staticmethod
  - file: docs/index.rst
    old: ":members: currsize, getsizeof, maxsize"
    new: ":members: currsize, getsizeof, maxsize, headroom"
  - file: docs/index.rst
    old: ":revision: 31"
    new: ":revision: 32"
  - file: CHANGELOG.rst
    old: |
      v5.5.0 (2024-08-18)
    new: |
      Unreleased
      ==========

      - Add ``Cache.headroom``.


      v5.5.0 (2024-08-18)
solve: [python3 tools/surface.py]
