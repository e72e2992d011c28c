import { expect, test } from 'vitest';
import { worthKeeping } from '../../../src/memory/extraction/worth-keeping.js';

const kept = (text, role = 'user') => worthKeeping(text, role).map(({ namespace, content }) => [namespace, content]);

test.each([
  'stop adding eslint-disable comments, fix the types',
  'quit wrapping everything in try/catch',
  'hotfixes go against release, not develop',
  'new endpoints need an OpenAPI entry',
  'commit messages should be in the imperative',
  'Money is stored in cents, never floats',
  "don't put imports inside functions",
  "don't touch the vendor folder",
  "we don't use lodash in this repo",
  'no console.log in committed code',
  'no more unwrap() in library code, use ?',
  'use pnpm, not npm',
  'I prefer small commits with one change each',
  "the changelog is generated, don't edit it by hand",
  'ask me before deleting branches',
  'keep each commit green, no broken builds',
  'we should use enums instead of strings wherever possible',
  'we should add the request id to every log line',
  'next time run the formatter first',
])("a user's rule: %s", (text) => expect(kept(text)).toEqual([['patterns', text]]));

test.each([
  "don't commit yet",
  "don't change anything, just let me know",
  "don't worry about lint",
  'stop the server',
  'stop working on that and look at the parser',
  'use the second one',
  "let's go with B",
  'keep going please',
  'tests need fixing',
  'tests go green locally but fail in CI',
  'users get a 500 when they log in',
  'whenever you are ready, go ahead',
  'use sqlite for now',
  'keep all the changes to the header',
  'I remember, the problem was that I had the wrong branch',
  "shouldn't we avoid globals here",
  '## Review\n\nHandlers should return early on bad input.',
  'Implement the following plan:\n\nAlways write the header first.',
])('only of the moment: %s', (text) => expect(kept(text)).toEqual([]));

test('a rule is parted from the request and the politeness around it', () => {
  expect(kept('No, use uv instead of pip, can you redo the install?')).toEqual([['patterns', 'use uv instead of pip']]);
  expect(kept('can you stop adding emojis to commits?')).toEqual([['patterns', 'stop adding emojis to commits']]);
});

test('a choice is kept with its question, unless it is about how to go on', () => {
  const text = [
    '> Should uploads be stored on disk or in S3?\nIn S3 (Recommended)',
    '> Shall I start on the plan?\nYes',
    '> Which queue should workers read?\nwhat are the options?',
  ].join('\n\n');
  expect(kept(text)).toEqual([['decisions', 'Should uploads be stored on disk or in S3? In S3']]);
});

test.each([
  'The bug was that the cache key left out the locale, so German users got English pages.',
  "Terraform doesn't expand variables inside a backend block.",
  'Turns out the proxy strips the Authorization header on redirects.',
])("an agent's finding: %s", (text) => expect(kept(text, 'assistant')).toEqual([['learnings', text]]));

test.each([
  'The issue was a typo in the fixture, which I have corrected.',
  'The problem was that the import of `errors` was missing, so the package did not build at all.',
  'The issue was likely with the encoding.',
  'The fix is to raise the limit or change the approach.',
  'Always returns a list, never null',
  "don't use default exports",
])("an agent's slip or narration: %s", (text) => expect(kept(text, 'assistant')).toEqual([]));
