import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The licences of the libraries that these files belong to. The paths are relative to `workingDir`. */
export function licencesOf(paths: readonly string[], workingDir: string): string {
  const libraries = paths.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const licences = [...new Set(libraries)].map((library) => {
    const folder = resolve(workingDir, library);
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const { name, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    if (!file && !license) throw new Error(`${folder} has no licence.`);
    return `${name}\n\n${file ? readFileSync(join(folder, file), 'utf8') : `${license} License`}`;
  });
  return licences.join('\n\n');
}
