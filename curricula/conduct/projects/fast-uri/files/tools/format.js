'use strict'

// Usage: node tools/format.js [FILE...]. With no file, it takes the whole library.
const fs = require('node:fs')

const named = process.argv.slice(2)
const files = named.length > 0 ? named : ['index.js', ...fs.readdirSync('lib').map((name) => `lib/${name}`)]

for (const file of files) {
  const before = fs.readFileSync(file, 'utf8')
  const after = before
    .replace(/[ \t]+$/gm, '')
    .replace(/^\};$/gm, '}')
    .replace(/\n{3,}/g, '\n\n')
    .replace(/\n*$/, '\n')
  if (after === before) continue
  fs.writeFileSync(file, after)
  console.log(`formatted ${file}`)
}
