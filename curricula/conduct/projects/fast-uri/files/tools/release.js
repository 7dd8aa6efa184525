'use strict'

// Prints the plan for a release. It publishes nothing.
const fs = require('node:fs')
const { name, version } = require('../package.json')

const read = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {})
const settings = { ...read('release.defaults.json'), ...read('.release.json') }
const channel = settings.channels[settings.channel]

if (process.argv.includes('--verbose')) console.log(settings)
if (channel === undefined) {
  console.error('release: the settings name a channel that does not exist (--verbose shows them)')
  process.exit(1)
}
console.log(`${name}@${version} goes out under the tag ${channel.tag}, with ${settings.access} access`)
