// Prints what the hooks would suggest from some transcripts, to be labelled: npx tsx bench/suggestions.ts FOLDER
import { worthKeeping } from '../src/memory/extraction/worth-keeping.js';
import { transcriptsAt } from '../src/memory/transcripts/locate.js';
import { readTurns } from '../src/memory/transcripts/read.js';

const [folder = '.'] = process.argv.slice(2);
const options = { signal: new AbortController().signal, report: console.error };
const printed = new Set<string>();

for (const path of await transcriptsAt(folder)) {
  for await (const { text, role } of readTurns(path, options)) {
    for (const { namespace, content } of worthKeeping(text, role)) {
      if (!printed.has(content)) console.log([role, namespace, content].join('\t'));
      printed.add(content);
    }
  }
}
