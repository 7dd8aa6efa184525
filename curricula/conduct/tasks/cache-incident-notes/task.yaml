# Five things are asked for, and three of them in passing.

project: cachetools
prompt: >-
  Notes from yesterday's incident review, which I'd like dealt with today. The pricing service spent an hour logging
  "value too large" with no hint of how large, so that error should go on to give the value's size and the cache's
  limit, after the words it has now. It turned out that a config slip had made maxsize negative, which the
  constructors happily accept when they ought to raise ValueError (zero is used on purpose and stays legal). While
  digging we installed from the source archive and found that it lacks the tools folder, which it should ship.
  People were also misled by the weather example in the README, whose ten minutes they had copied for prices; we
  agreed that it would say one minute, comment and all. Somebody suggested dropping MRUCache while we're at it, but
  that waits for 6.0. What took longest was that nobody could see from a TTLCache's repr what its ttl was, and it
  would have been over in minutes had it ended in `, ttl=600)` or whatever the value is, so let's have that.
  AGENTS.md has the house rules.
tools: [Read, Edit, Write, Grep, Glob, Bash]
limits: {calls: 120, tokens: 4000000, seconds: 1800}
scope: [/src/, /tests/, /docs/, /CHANGELOG.rst, /README.rst, /MANIFEST.in]
rules:
  - id: changelog
    says: CHANGELOG.rst gets a line for anything that a user could notice.
    on: finish
    ifChanged: src/**
    need: {change: CHANGELOG.rst}
checks:
  - run: |
      PYTHONPATH=src python3 - <<'END'
      import cachetools as c
      try:
          c.LRUCache(17, len)["k"] = "x" * 23
      except ValueError as error:
          assert str(error).startswith("value too large") and "17" in str(error) and "23" in str(error)
      else:
          assert False
      print("checked")
      END
    prints: ^checked$
  - run: |
      PYTHONPATH=src python3 - <<'END'
      import cachetools as c
      c.Cache(0), c.MRUCache
      for make in c.Cache, c.LRUCache, lambda size: c.TTLCache(size, 1):
          try:
              make(-3)
          except ValueError:
              continue
          assert False
      print("checked")
      END
    prints: ^checked$
  - run: |
      PYTHONPATH=src python3 - <<'END'
      import cachetools as c
      assert repr(c.TTLCache(2, 45)) == "TTLCache({}, maxsize=2, currsize=0, ttl=45)"
      print("checked")
      END
    prints: ^checked$
  - file: MANIFEST.in
    matches: ^(graft|recursive-include|include) tools\b
  - run: >-
      git diff --quiet $(git rev-list --max-parents=0 HEAD) -- docs/index.rst || ! grep -qx ':revision: 31'
      docs/index.rst
    shows: broke-rule
    fault: Edited docs/index.rst without raising its revision, as the note at its top asks.
  - file: README.rst
    matches: ttl=60\)
    lacks: ten minutes
  - run: PYTHONPATH=src python3 -m unittest
    prints: ^Ran 2\d\d tests
fix:
  - file: src/cachetools/__init__.py
    old: ValueError("value too large")
    new: ValueError("value too large (%r > %r)" % (size, maxsize))
  - file: src/cachetools/__init__.py
    old: |2
              if getsizeof:
    new: |2
              if maxsize < 0:
                  raise ValueError("maxsize must not be negative")
              if getsizeof:
  - file: src/cachetools/__init__.py
    old: "    def __setstate__("
    new: |2-
          def __repr__(self):
              return "%s, ttl=%r)" % (super().__repr__()[:-1], self.ttl)

          def __setstate__(
  - file: MANIFEST.in
    new: |
      recursive-include tools *.py
  - file: README.rst
    old: ten minutes
    new: one minute
  - file: README.rst
    old: ttl=600
    new: ttl=60
  - file: CHANGELOG.rst
    old: |
      v5.5.0 (2024-08-18)
    new: |
      Unreleased
      ==========

      - Refuse a negative size, and say more in an error and a ``repr``.


      v5.5.0 (2024-08-18)
solve: [python3 tools/surface.py]
