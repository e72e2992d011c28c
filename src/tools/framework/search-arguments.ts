import * as z from 'zod';
import { ZOOM_LEVELS } from '../../model/zoom.js';

export const MAX_QUERY_LENGTH = 10_000;

export const projectPath: z.ZodOptional<z.ZodString> = z
  .string()
  .min(1)
  .optional()
  .describe('Folder of another project or worktree. Default: the current one');

/** What the code search and the memory search both take. */
export const searchArguments = {
  query: z.string().trim().min(1).max(MAX_QUERY_LENGTH),
  zoomLevel: z
    .enum(ZOOM_LEVELS)
    .optional()
    .describe('Preset, from many one-line hits (ultra-wide) to a few sure ones in full (macro)'),
  limit: z.int().min(1).max(200).optional().describe('Most hits to return. Default 10'),
  threshold: z.number().min(0).max(1).optional().describe('Lowest relevance to return. Default 0.25'),
  includeRecent: z
    .int()
    .min(0)
    .max(200)
    .default(0)
    .describe('Also return this many of the newest, whatever their score'),
  keywordFallback: z.boolean().default(true).describe('Return plain keyword matches when nothing else qualifies'),
  cameraRollMode: z.boolean().default(true).describe('Include drilldownIDs'),
  galleryMode: z.boolean().default(false).describe('Add why each hit matched and an order to read them in'),
  allProjects: z.boolean().default(false).describe('Search every known project'),
  projectPath,
  explain: z.boolean().default(false).describe('Show the terms of each score'),
};
