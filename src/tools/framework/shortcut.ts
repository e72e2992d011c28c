import * as z from 'zod';
import type { Tool } from './tool.js';

export interface Shortcut extends Pick<Tool, 'name' | 'description' | 'effect' | 'example'> {
  /** The arguments that it always passes, such as the action. */
  fixed?: Record<string, string>;
  /** Those of the tool's arguments that it must be given, and those that it may. */
  needs?: readonly string[];
  takes: readonly string[];
  /** Its own name for an argument, by the tool's. Both are accepted. */
  renames?: Readonly<Record<string, string>>;
}

/** Part of a tool as a tool of its own, for Subcog's list. */
export function shortcutTo(tool: Tool, { fixed, needs = [], takes, renames = {}, ...own }: Shortcut): Tool {
  const names = [...needs, ...takes];
  const ownName = (name: string): string => renames[name] ?? name;
  const fieldOf = (name: string): z.ZodType => {
    const field: z.ZodType = tool.input.shape[name];
    return needs.includes(name) ? field.nonoptional() : field;
  };
  const whole = (args: Record<string, unknown>): Record<string, unknown> =>
    tool.input.parse({ ...Object.fromEntries(names.map((name) => [name, args[ownName(name)]])), ...fixed });
  return {
    ...own,
    toolsets: ['subcog'],
    unlisted: true,
    input: z.object(Object.fromEntries(names.map((name) => [ownName(name), fieldOf(name)]))),
    synonyms: renames,
    numericText: tool.numericText,
    run: (args, call) => tool.run(whole(args), call),
    render: (result, view) => tool.render(result, { ...view, args: whole(view.args) }),
  };
}
