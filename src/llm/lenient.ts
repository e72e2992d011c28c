// Parts of schemas that forgive a model's usual slips. One in a minor field is not worth a second call, nor the answer.
import * as z from 'zod';

const letters = (text: unknown): string =>
  String(text)
    .toLowerCase()
    .replace(/[^a-z]/g, '');

/** Takes a choice in any letter case or spacing, and falls back on anything else. */
export function choice<const Value extends string>(
  values: readonly [Value, ...Value[]],
  fallback: Value,
): z.ZodType<Value> {
  const spelled = (given: unknown): Value => values.find((value) => letters(value) === letters(given)) ?? fallback;
  return z.preprocess(spelled, z.enum(values)).prefault(fallback);
}

/** The items that fit. One item stands for a list of one, and `mend` may reshape what was given first. */
export function listOf<Item>(item: z.ZodType<Item>, mend = (given: unknown) => given): z.ZodType<Item[]> {
  const fitting = (given: unknown): unknown[] => [mend(given)].flat().filter((each) => item.safeParse(each).success);
  return z.preprocess(fitting, z.array(item)).prefault([]);
}

/** From 0 to 1, though some models answer in percent. */
export const confidence = z.coerce
  .number()
  .transform((told) => Math.max(0, Math.min(1, told > 10 ? told / 100 : told)));

const scalar = z.preprocess(
  (given) => (['number', 'boolean'].includes(typeof given) ? String(given) : given),
  z.string(),
);

/** Providers refuse a schema with open objects, so these are asked for as a list. A model left to itself writes one anyway. */
export const attributes = listOf(z.object({ key: z.string(), value: scalar }), (given) => {
  if (typeof given !== 'object' || given === null) return [];
  const pairs = Array.isArray(given) ? given : Object.entries(given).map(([key, value]) => ({ key, value }));
  return pairs.flatMap((pair) => [pair?.value].flat().map((value) => ({ key: pair?.key, value })));
});
