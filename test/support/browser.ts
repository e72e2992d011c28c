import { chromium } from 'playwright-core';
import { describe } from 'vitest';
import which from 'which';

const executablePath =
  process.env.FOVEA_TEST_CHROMIUM ||
  ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);

if (!executablePath && process.env.FOVEA_TEST_REQUIRE_SERVICES) throw new Error('Chromium is not installed');

/** Tests that need a browser. Without one they show as skipped. */
export const describeWithBrowser = describe.runIf(executablePath);

export function launchBrowser() {
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}
