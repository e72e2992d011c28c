// What one binding relies on must not grow with the number of files that share a module, a type or a name.
import { describe, expect, it } from 'vitest';
import { LiveProject } from './live-project.js';
import { bindProject } from './project.js';

const times = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, n) => make(n)));
const callsOf = ({ edges }) =>
  edges.filter(({ kind }) => kind === 'call').map(({ toPath, name, confidence }) => `${toPath} ${name} ${confidence}`);

async function liveOf(files) {
  const live = new LiveProject();
  for (const entry of Object.entries(files)) await live.write(...entry);
  return live;
}

/** Returns the calls in a file, and checks that it relies on no more in a larger project. */
async function callsAtAnySize(projectOf, path) {
  const [small, large] = [(await bindProject(projectOf(12))).get(path), (await bindProject(projectOf(40))).get(path)];
  expect(large.reads.length).toBe(small.reads.length);
  expect(large.edges).toEqual(small.edges);
  return callsOf(large);
}

describe('a Ruby module that every file reopens', () => {
  const inShop = (body) => `module Shop\n  module Rules\n${body}\n  end\nend\n`;
  const shop = (count) => ({
    ...times(count, (n) => [`lib/rule${n}.rb`, inShop(`class Rule${n} < Base\n def run${n}; report; end\nend`)]),
    'lib/base.rb': inShop('class Base\n def report; end\nend'),
    'lib/settings.rb': 'module Shop\n  def self.settings; end\nend\n',
    'lib/other.rb': 'module Other\n  module Rules\n    class Rule3\n def run3; end\nend\n  end\nend\n',
    'lib/user.rb': inShop('class User < Base\n def go\n report\n Rule3.new.run3\n Shop.settings\n end\nend'),
    'bin/outside.rb': 'def main\n  Shop::Rules::Rule3.new.run3\nend\n',
  });

  it('is bound from inside', async () => {
    expect(await callsAtAnySize(shop, 'lib/user.rb')).toEqual(
      expect.arrayContaining(['lib/base.rb report exact', 'lib/rule3.rb run3 exact', 'lib/settings.rb settings exact']),
    );
  });

  it('is bound from outside', async () => {
    expect(await callsAtAnySize(shop, 'bin/outside.rb')).toContain('lib/rule3.rb run3 exact');
  });

  it('takes a new file without binding the others, and a wrapper that gains a method', async () => {
    const live = await liveOf(shop(12));
    expect(await live.write('lib/zone.rb', inShop('class Zone\n def zone; end\nend'))).toEqual(
      expect.not.arrayContaining(['lib/user.rb', 'lib/rule1.rb']),
    );
    await live.write('lib/caller.rb', 'def call\n  Shop::Rules.all\nend\n');
    await live.write('lib/rule7.rb', inShop('def self.all; end'));
    expect(callsOf(live.graph()['lib/caller.rb'])).toEqual(['lib/rule7.rb all exact']);
    await live.write('lib/base.rb', undefined);
    expect(live.graph()).toEqual(live.freshGraph());
  });
});

describe('a type with methods in many files', () => {
  const shop = (count) => ({
    ...times(count, (n) => [`m${n}.go`, `package shop\nfunc (c *Cart) Step${n}() {}\n`]),
    'cart.go': 'package shop\ntype Cart struct{}\n',
    'use.go': 'package shop\nfunc use(c *Cart) { c.Step3(); c.Pay() }\n',
  });

  it('is bound', async () => {
    expect(await callsAtAnySize(shop, 'use.go')).toEqual(['m3.go Step3 exact']);
  });

  it('follows a method that is added', async () => {
    const live = await liveOf(shop(12));
    await live.write('m5.go', 'package shop\nfunc (c *Cart) Pay() {}\n');
    expect(callsOf(live.graph()['use.go'])).toEqual(['m3.go Step3 exact', 'm5.go Pay exact']);
    expect(live.graph()).toEqual(live.freshGraph());
  });
});

describe('a name that many C headers keep to their includers', () => {
  const kernel = (count) => ({
    ...times(count, (n) => [`drivers/d${n}/regs${n}.h`, 'static inline int status(void) { return 0; }\n']),
    'include/bus.h': '#include "../drivers/d3/regs3.h"\n',
    'one.c': '#include <bus.h>\nint one(void) { return status(); }\n',
    'two.c': '#include <bus.h>\nint two(void) { return status(); }\n',
  });

  it('is bound to the one that is included', async () => {
    expect(await callsAtAnySize(kernel, 'two.c')).toEqual(['drivers/d3/regs3.h status exact']);
  });

  it('follows a change of the includes, and a nearer header', async () => {
    const live = await liveOf(kernel(12));
    const targets = () => ['one.c', 'two.c'].flatMap((path) => callsOf(live.graph()[path]));
    await live.write('include/bus.h', '#include "../drivers/d5/regs5.h"\n');
    expect(targets()).toEqual(Array(2).fill('drivers/d5/regs5.h status exact'));
    await live.write('bus.h', '#include "drivers/d7/regs7.h"\n');
    expect(targets()).toEqual(Array(2).fill('drivers/d7/regs7.h status exact'));
    await live.write('drivers/d7/regs7.h', undefined);
    expect(live.graph()).toEqual(live.freshGraph());
  });
});
