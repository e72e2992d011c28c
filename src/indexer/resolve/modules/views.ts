// Server-side views: the files that code renders by name, and the helpers that Rails gives a view.

import { posix } from 'node:path';
import type { FileSymbols } from '../symbols/file-symbols.js';
import { doubted, external, firstOf, instance, type MaybeValue, named } from '../symbols/values.js';
import { moduleAt, nearestTo } from './paths.js';
import type { ModuleHost, ProjectLookup } from './rule.js';

export const VIEW = 'view:';

const ERB_ENDINGS = ['.html.erb', '.erb', '.turbo_stream.erb', '.text.erb', '.js.erb'];

function viewEndingWith(project: ProjectLookup, from: FileSymbols, ending: string): MaybeValue {
  const views = project
    .filesIn('fileName', '', posix.basename(ending))
    .filter(({ path }) => `/${path}`.endsWith(ending));
  const view = nearestTo(from, views);
  return view && doubted(moduleAt(project, view.path), views.length > 1);
}

/** `users.profile` is views/users/profile.blade.php. */
export function bladeView(project: ProjectLookup, from: FileSymbols, name: string): MaybeValue {
  const path = name.replaceAll('.', '/');
  return firstOf([path, `${path}/index`], (stem) => viewEndingWith(project, from, `/views/${stem}.blade.php`));
}

/** A view renders partials, and a controller whole views. A name without a folder is in the folder of either. */
export function erbView(project: ProjectLookup, from: FileSymbols, name: string): MaybeValue {
  const own = /(?:^|\/)(?:views\/(.+)\/[^/]+|controllers\/(.+)_controller\.rb)$/.exec(from.path);
  const folders = name.includes('/') ? [posix.dirname(name)] : [own?.[1] ?? own?.[2], 'application'];
  const stems = [`_${posix.basename(name)}`, posix.basename(name)];
  if (own?.[2]) stems.reverse();
  const endings = folders.flatMap((folder) =>
    stems.flatMap((stem) => ERB_ENDINGS.map((ending) => posix.join('/views', folder ?? '', stem + ending))),
  );
  return firstOf(endings, (ending) => viewEndingWith(project, from, ending));
}

/** What a bare call means in a view: a method of its component's class, a helper, or one that a controller lends it. */
export function viewHelper(host: ModuleHost, view: FileSymbols, name: string): MaybeValue {
  const { project } = host;
  const sibling = project.fileAt(view.path.replace(/\.[^/]+$/, '.rb'));
  const own = firstOf(sibling?.surface.symbols.entries() ?? [], ([id, { kind }]) => {
    const found = kind === 'class' && host.memberOf(instance(project.entity(sibling as FileSymbols, id)), name, 'call');
    return found && found.kind === 'named' ? found : undefined;
  });
  if (own) return own;
  const methods = project.callablesNamed(name).filter(({ symbol }) => !symbol.static);
  const helpers = methods.filter(({ file }) => /(?:^|\/)app\/helpers\/|(?:^|\/)helpers\.rb$/.test(file.path));
  if (helpers.length > 0) return doubted(named(helpers), helpers.length > 1);
  // The queries register each name that `helper_method` is given.
  const lenders = project.globals('', `${name} for views`).map(({ file }) => file);
  const lent = lenders.length > 0 ? methods.filter(({ file }) => /(?:^|\/)controllers\//.test(file.path)) : [];
  const beside = lent.filter(({ file }) => lenders.includes(file));
  // Anything else is Rails's own or a local that the view is handed, so what it gives is unknown.
  return doubted(named(beside.length > 0 ? beside : lent), beside.length !== 1) ?? external('local');
}
