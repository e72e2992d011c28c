import * as z from 'zod';

type JsonSchema = Record<string, unknown>;

/** What every provider's constrained decoding understands. The other rules are checked when the answer arrives. */
const PORTABLE = ['type', 'enum', 'const', 'description'];

/** A schema as the strictest providers want it: closed objects, every property required, and null for "absent". */
export function portableSchema(schema: z.ZodType): JsonSchema {
  return portable(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }));
}

function portable(schema: JsonSchema): JsonSchema {
  const result: JsonSchema = Object.fromEntries(Object.entries(schema).filter(([key]) => PORTABLE.includes(key)));
  if (schema.anyOf) result.anyOf = (schema.anyOf as JsonSchema[]).map(portable);
  if (schema.items) result.items = portable(schema.items as JsonSchema);
  if (schema.type !== 'object') return result;
  if (!schema.properties) throw new Error('Providers refuse open objects. Ask for a list of names and values.');
  const required = (schema.required ?? []) as string[];
  const properties = Object.entries(schema.properties as Record<string, JsonSchema>).map(([name, property]) => {
    const mayBeAbsent = !required.includes(name) && !('default' in property);
    return [name, mayBeAbsent ? { anyOf: [portable(property), { type: 'null' }] } : portable(property)] as const;
  });
  return {
    ...result,
    properties: Object.fromEntries(properties),
    required: properties.map(([name]) => name),
    additionalProperties: false,
  };
}
