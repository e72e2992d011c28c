import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { packagePath } from '../../../src/common/package.js';

// On Node 24, optimising the Swift grammar takes gigabytes, on a thread that an exit would wait for.
it("keeps V8's optimiser off a grammar that overwhelms it", () => {
  const script = `
    const { parseSource } = await import(${JSON.stringify(pathToFileURL(packagePath('dist/indexer/parse/parse-source.js')))});
    const text = fs.readFileSync(${JSON.stringify(packagePath('test/fixtures/languages/swift/Kitchen.swift'))}, 'utf8');
    // Sampled, since on Linux a child's maxRSS starts at its parent's.
    let peak = 0;
    setInterval(() => { peak = Math.max(peak, process.memoryUsage.rss()); }, 10);
    await parseSource('Kitchen.swift', text.repeat(20));
    await new Promise((resolve) => setTimeout(resolve, 1500));
    fs.writeSync(1, String(peak));
    process.kill(process.pid, 'SIGKILL');`;
  const { stdout } = spawnSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8' });
  expect(Number(stdout)).toBeGreaterThan(0);
  expect(Number(stdout) / 1e6).toBeLessThan(600);
});
