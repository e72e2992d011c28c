import { expect, it } from 'vitest';
import { possibleTests } from '../../../src/code/trace/possible-tests.js';
import { useWorkbench } from '../../indexer/workbench.js';

const bench = useWorkbench();

it('goes on at any depth, through unbound calls and through what a library calls back, but no further', async () => {
  const chain = Array.from({ length: 7 }, (_, at) => `def step${at + 1}(): step${at}()`).join('\n');
  const { index } = await bench.open(
    bench.folder({
      'app.py': `def step0(): pass\n${chain}
class Site:
    def __call__(self): step0()
class Job:
    def run(self): step0()
    def name(self): pass
def start(): Job().run()
def describe(site: Site): pass
`,
      'test_near.py': 'from app import step1\ndef test_it(): step1()\n',
      'test_far.py': 'from app import step7\ndef test_it(): step7()\n',
      'test_served.py': 'from app import Site\nimport server\ndef test_it(): server.get(Site())\n',
      'test_untyped.py': 'def test_it(thing): thing.run()\n',
      'test_other_method.py': 'from app import Job\ndef test_it(): Job().name()\n',
      'test_signature.py': 'from app import describe\ndef test_it(): describe(None)\n',
    }),
  );
  expect(possibleTests(index, index.named('step0'))).toEqual([
    'test_near.py',
    'test_untyped.py',
    'test_served.py',
    'test_far.py',
  ]);
});
