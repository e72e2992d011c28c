// Prints the pages and endpoints in SvelteKit's own manifest, for bench/entries.ts. Run it in the project, with the folder
// of an installed @sveltejs/kit as its argument. The manifest has no methods, so those are read from each endpoint's exports.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const core = resolve(process.argv[2], 'src/core');
const { validate_config: configOf } = await import(`${core}/config/index.js`);
const { default: manifestOf } = await import(`${core}/sync/create_manifest_data/index.js`);
const EXPORTED = /export (?:async function|function|const) (GET|POST|PUT|PATCH|DELETE|OPTIONS|HEAD)\b/g;

const cwd = process.cwd();
for (const { id, leaf, endpoint } of manifestOf({ config: configOf({}, cwd), cwd }).routes) {
  const path = id.replace(/\/\([^/]*\)/g, '') || '/';
  if (leaf) console.log(leaf.component ? 'PAGE' : 'GET', path);
  if (endpoint)
    for (const [, method] of readFileSync(endpoint.file, 'utf8').matchAll(EXPORTED)) console.log(method, path);
}
