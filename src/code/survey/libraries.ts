// Whether code belongs to a library, whose public names are used by other repositories.

import { posix } from 'node:path';
import type { IndexedFile } from '../../indexer/index/code-index.js';
import type { Project } from '../../indexer/project.js';
import type { Sources } from '../../indexer/reading.js';
import { familyOf } from '../graph/places.js';

/** By family: the file that makes a folder a package, and whether its text says that the package is for others to use. */
const MANIFESTS: Record<string, [name: RegExp, isPublished: (text: string) => boolean]> = {
  javascript: [
    /^package\.json$/,
    (text) => /"(?:main|module|exports|types)"\s*:/.test(text) && !/"private"\s*:\s*true/.test(text),
  ],
  python: [/^(?:pyproject\.toml|setup\.py)$/, (text) => /build-system|setup\(/.test(text)],
  go: [/^go\.mod$/, () => true],
  rust: [/^Cargo\.toml$/, (text) => !/publish\s*=\s*false/.test(text)],
  jvm: [
    /^(?:pom\.xml|build\.gradle(?:\.kts)?)$/,
    (text) => !/spring-boot-maven-plugin|mainClass|android\.application/.test(text),
  ],
  csharp: [/\.csproj$/, (text) => !/<OutputType>\w*Exe|Sdk\.(?:Web|Blazor|Worker)|<IsPackable>false/.test(text)],
  ruby: [/\.gemspec$/, () => true],
  php: [/^composer\.json$/, (text) => /"name"\s*:/.test(text) && !/"type"\s*:\s*"project"/.test(text)],
};

export class Libraries {
  private readonly known = new Map<string, boolean>();
  private readonly manifests: IndexedFile[];
  private readonly routeFiles: string[];

  constructor(
    private readonly project: Project,
    private readonly sources: Sources,
  ) {
    const { index, entryPoints } = project;
    const names = Object.values(MANIFESTS).map(([name]) => name);
    this.manifests = index.files().filter(({ path }) => names.some((name) => name.test(posix.basename(path))));
    const routes = entryPoints.all.filter(({ type, path }) => type === 'route' && index.file(path)?.role === 'source');
    this.routeFiles = [...new Set(routes.map(({ path }) => path))];
  }

  holds(file: IndexedFile): boolean {
    const family = familyOf(file);
    if (family === 'go' && (/(?:^|\/)internal\//.test(file.path) || this.sources.lines(file)?.includes('package main')))
      return false;
    const identity = `${family} ${posix.dirname(file.path)}`;
    if (!this.known.has(identity)) this.known.set(identity, this.isLibraryAt(file.path, family));
    return this.known.get(identity) as boolean;
  }

  private isLibraryAt(path: string, family: string): boolean {
    const [name, isPublished] = MANIFESTS[family] ?? [];
    const folderOf = (manifest: IndexedFile): string => manifest.path.slice(0, manifest.path.lastIndexOf('/') + 1);
    const [manifest] = this.manifests
      .filter((each) => name?.test(posix.basename(each.path)) && path.startsWith(folderOf(each)))
      .sort((a, b) => folderOf(b).length - folderOf(a).length);
    if (!manifest) return false;
    const folder = folderOf(manifest);
    if (family === 'rust' && !this.project.index.file(`${folder}src/lib.rs`)) return false;
    const text = this.sources.lines(manifest)?.join('\n') ?? '';
    // A solution's class libraries serve its own application, unless they are packed.
    const scope = family === 'csharp' && !/<Package(?:Id|Tags)>/.test(text) ? '' : folder;
    const isServer = family !== 'ruby' && this.routeFiles.some((each) => each.startsWith(scope));
    return !isServer && !!isPublished?.(text);
  }
}
