import { join } from 'node:path';
import * as z from 'zod';
import { counted } from '../../common/text.js';
import { REPLY_BUDGET } from '../../drilldown/budget.js';
import { exportPersonalData, type PersonalData } from '../../memory/exchange/personal-data.js';
import { EXPORTS_FOLDER } from '../../memory/journal/copies/export-file.js';
import { defineTool } from '../framework/tool.js';

const MAX_JSON_REPLY_BYTES = 1_000_000;

export const memoryGdprExport = defineTool({
  name: 'memory_gdpr_export',
  subcogName: 'subcog_gdpr_export',
  description: 'Everything held for this user in every project, deleted memories and history included, as JSON.',
  toolsets: ['subcog'],
  effect: 'reads',
  input: z.object({}),
  example: {},
  async run(_args, call): Promise<PersonalData> {
    const { memories, home } = call.services;
    const maxBytes = call.format === 'json' ? MAX_JSON_REPLY_BYTES : REPLY_BUDGET.bytes;
    const data = await exportPersonalData(await memories.open(call), join(home.dir, EXPORTS_FOLDER), maxBytes);
    const note =
      'It is too big for a reply, so it is in a file. While the file is in the data folder, Fovea takes out of it whatever you erase.';
    return data.path ? { ...data, notes: [note] } : data;
  },
  render: (data): string =>
    data.path ? `Exported ${counted(data.memoryCount, 'memory', 'memories')} to ${data.path}` : JSON.stringify(data),
});
