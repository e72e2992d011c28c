import * as z from 'zod';
import { IMPORTANCES, NAMESPACES } from '../../model/memory.js';

export const memoryId = z.string().trim().min(1).max(500).describe('Its id, drilldownID or URN');
export const namespace = z.enum(NAMESPACES);
export const importance = z.enum(IMPORTANCES);
export const label = z.string().trim().min(1).max(2000);
export const tags = z.array(z.string()).max(200);
export const anchors = z.array(label).max(20);

export const version = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .optional()
  .describe('The version that you read in drill_down or memory_get. If it is out of date, nothing is changed');

export const filter = z
  .string()
  .describe(
    'Like "ns:decisions tag:a,b -tag:draft since:2w source:api/*". Other keys: until, status, domain, type, importance, freshness, project, branch, path, session, entity',
  );

/** What the tools that take one memory share. */
export const oneMemory = {
  example: { memoryId: '3f9a1c07b2d4' },
  hints: { id: 'Use "memoryId".', drilldownID: 'Use "memoryId".' },
  numericText: ['memoryId'],
};
