import * as z from 'zod';
import type { Catalog, JsonSchema, ListedTool } from '../../protocol/catalog.js';
import { BRIEFS, MAIN_TOOLS } from './briefs.js';
import type { Tool } from './tool.js';

const schemas = new WeakMap<z.ZodObject, ListedTool['inputSchema']>();

/** A tool's arguments in the small part of JSON Schema that every host accepts. */
export function schemaOf({ input }: Tool): ListedTool['inputSchema'] {
  let schema = schemas.get(input);
  if (!schema) {
    schema = { ...portable(z.toJSONSchema(input, { io: 'input' }) as JsonSchema), type: 'object' };
    schemas.set(input, schema);
  }
  return schema;
}

function portable(schema: JsonSchema): JsonSchema {
  const { type, description, properties, items, required, minimum, maximum } = schema;
  const stated = (bound: number | undefined): number | undefined =>
    Math.abs(bound ?? 0) === Number.MAX_SAFE_INTEGER ? undefined : bound;
  return {
    type,
    description,
    enum: schema.enum,
    default: schema.default,
    minimum: stated(minimum),
    maximum: stated(maximum),
    items: items && portable(items),
    properties: properties && Object.fromEntries(Object.entries(properties).map(([name, s]) => [name, portable(s)])),
    required,
  };
}

function listed(tool: Tool): ListedTool {
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: schemaOf(tool),
    annotations: {
      readOnlyHint: tool.effect === 'reads',
      destructiveHint: tool.effect === 'destroys',
      openWorldHint: false,
    },
    _meta: MAIN_TOOLS.includes(tool.name) ? { 'anthropic/alwaysLoad': true } : undefined,
  };
}

/** Without bounds and defaults, which a call's errors state, and without the hints that the protocol implies. */
function listedBriefly(tool: Tool): ListedTool {
  const brief = BRIEFS[tool.name];
  if (!brief) throw new Error(`${tool.name} is in the default list, so it needs a brief.`);
  const shortened = (
    { type, enum: options, items, properties, required }: JsonSchema,
    description?: string,
  ): JsonSchema => ({
    type,
    description,
    enum: options,
    items: items && shortened(items),
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([name, s]) => [name, shortened(s, brief.arguments?.[name])])),
    required,
  });
  const { inputSchema, annotations, ...rest } = listed(tool);
  return {
    ...rest,
    description: brief.description,
    inputSchema: { ...shortened(inputSchema), type: 'object' },
    annotations: annotations.readOnlyHint ? { readOnlyHint: true } : { ...annotations, readOnlyHint: undefined },
  };
}

function listedForSubcog(tool: Tool): ListedTool {
  const snake = (name: string): string => name.replace(/[A-Z]+/g, (capitals) => `_${capitals.toLowerCase()}`);
  const { properties = {}, required } = schemaOf(tool);
  const inputSchema = {
    type: 'object' as const,
    properties: Object.fromEntries(Object.entries(properties).map(([name, schema]) => [snake(name), schema])),
    required: required?.map(snake),
  };
  return { ...listed(tool), name: tool.subcogName ?? tool.name, inputSchema };
}

/** A description must not send a model to a name that its list lacks. */
function withSubcogNames(list: ListedTool[], tools: readonly Tool[]): ListedTool[] {
  const names = new Map(tools.map(({ name, subcogName = name }) => [name, subcogName]));
  const renamed = (text: string): string =>
    text
      .replace(/(?<=\.) [^.]*\bfind_memory\b[^.]*\.$/, '')
      .replace(/\bmemory_[a-z_]+/g, (name) => names.get(name) ?? name);
  return JSON.parse(JSON.stringify(list), (key, value) =>
    key === 'description' && typeof value === 'string' ? renamed(value) : value,
  );
}

export function catalogOf(tools: readonly Tool[]): Catalog {
  const within = (toolset: 'core' | 'subcog'): Tool[] =>
    tools.filter(({ toolsets }) => toolsets !== 'internal' && toolsets.includes(toolset));
  return {
    core: within('core').map(listedBriefly),
    all: tools.filter(({ toolsets, unlisted }) => toolsets !== 'internal' && !unlisted).map(listed),
    subcog: withSubcogNames(within('subcog').map(listedForSubcog), tools),
  };
}
