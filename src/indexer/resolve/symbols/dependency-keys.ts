// A dependency key is the hash of a question about the project. Binding a file records the keys that it asked, and the
// file is bound again when one of their answers changes. Keys are stored, so a new hash needs a new FORMAT_VERSION.

/** FNV-1a over the text, continuing from an earlier key, cut to 31 bits. */
export function keyOf(text: string, within = 0x11c9dc5): number {
  let hash = Math.imul(within ^ 0x2f, 0x01000193);
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x7fffffff;
}

/** The lists through which a file can be found other than by its path. */
export type FileListKind =
  /** By file name. */
  | 'fileName'
  /** By the name of the file's folder and its own name. */
  | 'folderAndFile'
  /** By a name that the file adds to a namespace. */
  | 'global'
  /** The same for a name that only its includers see. */
  | 'private'
  /** The same for a name that it only wraps around other types. */
  | 'globalWrapper'
  /** By the names of a wrapper and of a type in it, which is a wrapper too in the second list. */
  | 'nested'
  | 'nestedWrapper'
  /** By the name of a type that the file extends or gives members to. */
  | 'extended'
  /** The same, and by the name of the member. */
  | 'attached'
  /** The files that import something for all others, under the empty name. */
  | 'sharesImports'
  /** By the name, in lower case, of a class that may be an ORM's model. */
  | 'model'
  /** By the name of a function, for guesses. */
  | 'callable'
  /** By the name of a method that an interface requires. */
  | 'required';

/** Facts, such as that a folder exists, which hold as long as at least one file gives rise to them. */
export type ProjectFact = 'folder' | 'namespace' | 'packageName' | 'definedName' | 'fieldName' | 'wrapped';

export function entryKey(list: FileListKind | ProjectFact | 'path' | 'config', space: string, name: string): number {
  return keyOf(name, keyOf(space, keyOf(list)));
}

/** Asked by a binding that relies on the name of the project's own folder. */
export const ROOT_NAME_KEY: number = entryKey('config', 'root', '');
