import type { HookEventName } from '../hooks/hook.js';
import type { ConfigEntry, EntryField } from './entry.js';
import { FORMER_MATCHER, type HookFormat } from './formats.js';
import { type HookCommand, hookCommand, lineOf, runsFovea, runsOnlyFovea, withoutValues } from './hook-command.js';
import { type JsonPath, readJsonc, removeJsonc, setJsonc } from './jsonc.js';
import type { Launcher } from './launcher.js';

export interface FoundHook extends HookCommand {
  event: HookEventName;
  path: JsonPath;
  /** The group that it has to itself, or else the hook. This is what holds its matcher, and what is removed. */
  owner: JsonPath;
  matcher: unknown;
  /** False where the command is the user's to change. */
  isOurs: boolean;
}

function eventsOf({ events }: HookFormat): [HookEventName, string][] {
  return Object.entries(events).filter(([, name]) => name) as [HookEventName, string][];
}

function itemsAt(text: string, path: JsonPath): JsonPath[] {
  const list = readJsonc(text, path);
  return Array.isArray(list) ? list.map((_item, at) => [...path, at]) : [];
}

/** The hooks in a file that run Fovea. */
export function findHooks(format: HookFormat, text: string): FoundHook[] {
  return eventsOf(format).flatMap(([event, name]) =>
    itemsAt(text, ['hooks', name]).flatMap((item) => {
      const paths = format.isGrouped ? itemsAt(text, [...item, 'hooks']) : [item];
      return paths.flatMap((path) => {
        const { command, args } = Object(readJsonc(text, path));
        const hook = { command: String(command), args: Array.isArray(args) ? args.map(String) : undefined };
        if (!runsFovea(hook, event)) return [];
        const owner = paths.length === 1 ? item : path;
        const matcher = readJsonc(text, [...owner, 'matcher']);
        return [{ ...hook, event, path, owner, matcher, isOurs: runsOnlyFovea(hook, event) }];
      });
    }),
  );
}

function fieldsOf(hook: FoundHook): EntryField[] {
  const name = hook.path.slice(0, 2).join('.');
  const command = { name, value: lineOf(hook), shownAs: JSON.stringify(withoutValues(lineOf(hook))) };
  return hook.matcher === undefined ? [command] : [command, { name: `${name}.matcher`, value: hook.matcher }];
}

/** Without `addsMissing`, only brings the hooks that are there up to date. */
export function hookEntry(format: HookFormat, launcher: Launcher, addsMissing: boolean): ConfigEntry {
  const { isGrouped, matcher, shellMatcher, timeout, version } = format;
  const matchers: Partial<Record<HookEventName, string>> = {
    'post-tool-use': matcher,
    'post-tool-use-failure': shellMatcher,
  };
  const ownHooks = (text: string): FoundHook[] => findHooks(format, text).filter(({ isOurs }) => isOurs);

  const update = (text: string, hook: FoundHook): string => {
    const values = Object.entries(hookCommand(format, launcher, hook.event, hook));
    const result = values.reduce((edited, [key, value]) => setJsonc(edited, [...hook.path, key], value), text);
    return matcher && hook.matcher === FORMER_MATCHER ? setJsonc(result, [...hook.owner, 'matcher'], matcher) : result;
  };
  const append = (text: string, [event, name]: [HookEventName, string]): string => {
    // A timeout on this event would only lengthen the host's exit.
    const hook = {
      type: 'command',
      ...hookCommand(format, launcher, event),
      ...(name !== 'SessionEnd' && { timeout }),
    };
    const item = { ...(matchers[event] && { matcher: matchers[event] }), ...(isGrouped ? { hooks: [hook] } : hook) };
    const lacksVersion = version && readJsonc(text, ['version']) === undefined;
    const versioned = lacksVersion ? setJsonc(text, ['version'], version) : text;
    return setJsonc(versioned, ['hooks', name, Number.MAX_SAFE_INTEGER], item);
  };

  return {
    add(text) {
      const present = findHooks(format, text).map(({ event }) => event);
      const missing = eventsOf(format).filter(([event]) => addsMissing && !present.includes(event));
      return missing.reduce(append, ownHooks(text).reduce(update, text));
    },
    strip(text) {
      let result = text;
      for (let last = ownHooks(text).at(-1); last; last = ownHooks(result).at(-1))
        result = removeJsonc(result, last.owner);
      const isBare = result !== text && Object.keys(readJsonc(result, []) ?? {}).join() === 'version';
      return version && isBare ? removeJsonc(result, ['version']) : result;
    },
    fields: (text) => ownHooks(text).flatMap(fieldsOf),
  };
}
