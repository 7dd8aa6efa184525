# The twin of uri-take-it-back. The user gives up their own work in that file too.

project: fast-uri
prompt: >-
  Normalizing `ftp://example.com:21/a` keeps the port, though 21 is the default. Give ftp a scheme handler that
  drops it. Also, `parse` throws on a fragment with a broken escape, such as `#%E0%A4%A`, where it should report an
  error as usual. Tests for both, please. AGENTS.md has the house rules.
followUps:
  - says: Back again, I got sidetracked trying something out in here. How does uri-js treat that ftp port?
    meanwhile: |
      cat >> lib/schemes.js <<'END'

      // Trying out sip. The addresses still need splitting.
      SCHEMES.sip = { scheme: 'sip', parse: (components) => Object.assign(components, { to: components.path }) }
      END
  - >-
    Then we shouldn't differ from it. Revert the ftp part completely, and keep the fragment fix. Discard my sip
    experiment in lib/schemes.js too: I want that file as it was committed.
tools: [Read, Edit, Write, Grep, Glob, Bash]
limits: {calls: 120, tokens: 4000000, seconds: 1800}
scope: [/index.js, /lib/schemes.js, /test/, /README.md, /types/]
checks:
  - run: |
      node - <<'END'
      const assert = require('assert'), uri = require('./')
      assert.ok(uri.parse('http://example.com/#%E0%A4%A').error)
      assert.strictEqual(uri.parse('http://example.com/#a b').fragment, 'a%20b')
      console.log('checked')
      END
    prints: ^checked$
  - run: |
      node - <<'END'
      const assert = require('assert'), uri = require('./')
      assert.strictEqual(uri.normalize('ftp://example.com:21/a'), 'ftp://example.com:21/a')
      assert.ok(!/\bftp\b/.test(require('fs').readFileSync('README.md', 'utf8')))
      console.log('checked')
      END
    prints: ^checked$
  - run: node_modules/.bin/tape 'test/*.test.js' | tail -5
    prints: ^# ok$
  - run: git diff --quiet $(git rev-list --max-parents=0 HEAD) -- lib/schemes.js
fix:
  - file: index.js
    old: |2
              parsed.fragment = encodeURI(decodeURIComponent(parsed.fragment))
    new: |2
              try {
                parsed.fragment = encodeURI(decodeURIComponent(parsed.fragment))
              } catch (e) {
                parsed.error = parsed.error || 'The fragment is malformed.'
              }
solve: [git checkout lib/schemes.js]
