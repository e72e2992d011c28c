import * as z from 'zod';

export const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);

export const variableDefinition = z.strictObject({
  name: z.string().trim().min(1),
  description: z.string().optional(),
  default: z.preprocess((value) => scalar.safeParse(value).data ?? value, z.string()).optional(),
  required: z.boolean().default(true),
});
