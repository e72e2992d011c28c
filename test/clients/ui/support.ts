import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { launchBrowser } from '../../support/browser.js';
import { startListening } from '../../support/http.js';
import { git, Sandbox, writeFiles } from '../../support/sandbox.js';

/** The one project, daemon and page that all of the dashboard's tests share. */
export const ui = { sandbox: undefined, root: '', server: undefined, origin: '', page: undefined, agent: undefined };

export function serve(files) {
  beforeAll(async () => {
    ui.sandbox = new Sandbox();
    ui.root = ui.sandbox.project('till');
    git(ui.root, 'init', '-q');
    commit('Open the till', files);
    [ui.server, ui.agent] = await Promise.all([
      startListening(ui.sandbox, ['ui', '--root', ui.root]),
      ui.sandbox.mcp(ui.root),
    ]);
    ui.origin = new URL(ui.server.url).origin;
  });
  afterAll(async () => {
    await ui.server.stop();
    await ui.sandbox.dispose();
  });
}

export function openPage() {
  let browser;
  const faults = [];
  beforeAll(async () => {
    browser = await launchBrowser();
    ui.page = await browser.newPage();
    ui.page.on('pageerror', (error) => faults.push(error));
    ui.page.on('console', (message) => /Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    ui.page.on('request', (request) => request.url().startsWith(`${ui.origin}/`) || faults.push(request.url()));
  });
  afterEach(() => expect(faults.splice(0)).toEqual([]));
  afterAll(() => browser.close());
}

export const call = (tool, args) => ui.agent.call(tool, args);
export const write = (files) => writeFiles(ui.root, files);
export const visit = (address) => ui.page.goto(`${ui.origin}/#/${address}`);
export const button = (name) => ui.page.getByRole('button', { name, exact: true });
export const click = (name) => button(name).click();
export const press = (key) => ui.page.keyboard.press(key);
export const fill = (label, text) => ui.page.getByLabel(label, { exact: true }).fill(text);
export const textOf = (selector) => ui.page.locator(selector).first().innerText();

/** Playwright's own waits look at the page ever more seldom, which would add seconds. */
export function until(check, argument = undefined) {
  return ui.page.waitForFunction(check, argument, { polling: 20 });
}

export function shows(selector, text = '') {
  const holds = ([selector, text]) =>
    [...document.querySelectorAll(selector)].some(({ textContent }) => textContent.replace(/\s+/g, ' ').includes(text));
  return until(holds, [selector, text]).catch(async () => {
    throw new Error(`No ${selector} shows "${text}":\n${await textOf('body')}`);
  });
}

export const lacks = (selector) => until((selector) => !document.querySelector(selector), selector);
export const settled = () => lacks('[aria-busy=true], [aria-disabled=true]');

export function commit(message, files = {}) {
  write(files);
  git(ui.root, 'add', '-A');
  git(ui.root, 'commit', '-qm', message, '--allow-empty');
}

export async function importRows(rows) {
  const path = join(ui.sandbox.dir, 'rows.json');
  writeFileSync(path, JSON.stringify(rows));
  const { code, stderr } = await ui.sandbox.run(['import', path], { cwd: ui.root });
  if (code !== 0) throw new Error(stderr);
}

/** Keeps news from the page while `work` runs, as a slow daemon would. */
export async function unawares(work) {
  const held = [];
  await ui.page.route('**/api/watch', (route) => held.push(route));
  // That gives up the call that is open.
  await ui.page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await work();
  await ui.page.unroute('**/api/watch');
  await ui.page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
}
