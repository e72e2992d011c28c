import * as z from 'zod';
import { variableDefinition } from '../../memory/prompts/variable-definition.js';
import { ENTITY_TYPES, RELATIONSHIP_TYPES } from '../../model/knowledge.js';
import { DOMAINS } from '../../model/memory.js';

export const entityReference = z.string().trim().min(1).max(500);
export const entityType = z.enum(ENTITY_TYPES);
export const relationshipType = z.enum(RELATIONSHIP_TYPES);
export const fraction = z.number().min(0).max(1);
export const domain = z.enum(DOMAINS);
export const scalar = z.union([z.string(), z.number(), z.boolean()], 'must be text, a number, true or false');

export const paging = {
  limit: z.int().min(1).max(1000).default(20),
  offset: z.int().min(0).default(0).describe('Where to go on from, as a cut reply says'),
};

/** What prompts and templates share. */
export const savedText = {
  name: z.string().trim().min(1).max(200).describe('In kebab-case, like "code-review"'),
  description: z.string().optional(),
  tags: z.array(z.string()).max(200).optional().describe('For list: those that have all of these'),
  domain: domain.optional().describe('Default: save in this project, and look in project, user, then org'),
  variablesDef: z.array(variableDefinition).max(100).optional().describe('A variable that is not defined is required'),
  namePattern: z.string().trim().max(200).optional().describe('For list: a glob like "review-*", or part of the name'),
  variables: z.record(z.string(), scalar).optional().describe('The values, by variable name'),
};
