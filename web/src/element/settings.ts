// What a view shows, as read from its attributes and the page's URL. Values are only parsed here;
// the engine checks them when the body is made.
import type { Kind } from '../body.js';
import { oneOf } from '../error.js';
import { kinds } from '../generated/tables.js';
import type { Value } from '../parameters.js';
import { backends, kindNames, type Backend } from '../world.js';

export type Values = Record<string, Value>;

export interface Settings {
  scene: Kind;
  backend: Backend;
  /** A lattice is shaded, in place of its nodes and springs. */
  surface: boolean;
  /** The parameters that were given, for each scene. */
  parameters: Record<Kind, Values>;
}

/** A number, a list such as [0, 600], or else a word. */
export function parseValue(text: string): Value {
  if (text.trim() !== '' && !Number.isNaN(Number(text))) return Number(text);
  const list = /^\s*\[(.*)\]\s*$/s.exec(text)?.[1];
  if (list === undefined) return text;
  const numbers = list.trim() === '' ? [] : list.split(',').map(parseValue);
  return numbers.every((item) => typeof item === 'number') ? numbers : text;
}

export function formatValue(value: Value): string {
  if (value === null) return 'none';
  return typeof value === 'object' ? `[${value.join(',')}]` : String(value);
}

// "lattice.cols" names its scene; "cols" belongs to the one that is shown.
function splitKey(key: string, scene: Kind): [string, string] {
  const dot = key.indexOf('.');
  return dot < 0 ? [scene, key] : [key.slice(0, dot), key.slice(dot + 1)];
}

function give(settings: Settings, key: string, text: string): void {
  const [kind, name] = splitKey(key, settings.scene);
  settings.parameters[oneOf(`the scene in "${key}"`, kindNames, kind)][name] = parseValue(text);
}

// Other keys are the page's own, or were added by whoever passed the link on.
function isParameter(key: string, scene: Kind): boolean {
  if (key.includes('.')) return kindNames.some((kind) => key.startsWith(`${kind}.`));
  return kinds[scene].parameters.some(({ name }) => name === key);
}

export function readAttributes(element: Element): Settings {
  const settings: Settings = {
    scene: oneOf('scene', kindNames, element.getAttribute('scene') ?? 'lattice'),
    backend: oneOf('backend', backends, element.getAttribute('backend') ?? 'auto'),
    surface: element.hasAttribute('surface'),
    // Without a prototype, so that no name is special.
    parameters: Object.fromEntries(
      kindNames.map((kind) => [kind, Object.create(null)]),
    ) as Settings['parameters'],
  };
  for (const [key, text] of new URLSearchParams(element.getAttribute('settings') ?? '')) {
    give(settings, key.trim(), text.trim());
  }
  return settings;
}

export function readQuery(settings: Settings, query: URLSearchParams): void {
  settings.scene = oneOf('scene', kindNames, query.get('scene') ?? settings.scene);
  if (query.has('cpu')) settings.backend = 'cpu';
  const view = query.get('view');
  if (view !== null) settings.surface = oneOf('view', ['springs', 'surface'], view) === 'surface';
  for (const [key, text] of query) {
    if (isParameter(key, settings.scene)) give(settings, key, text);
  }
}

/** Takes out of `query` all that `readQuery` reads, except for the choice of back end. */
export function clearQuery(query: URLSearchParams): void {
  for (const key of [...query.keys()]) {
    const known = kindNames.some((kind) => isParameter(key, kind));
    if (known || key === 'scene' || key === 'view') query.delete(key);
  }
}

/** Makes `query` say how `settings` differ from `base`. Arrays are too long for a URL. */
export function writeQuery(query: URLSearchParams, settings: Settings, base: Settings): void {
  clearQuery(query);
  if (settings.scene !== base.scene) query.set('scene', settings.scene);
  if (settings.surface !== base.surface) {
    query.set('view', settings.surface ? 'surface' : 'springs');
  }
  for (const kind of kindNames) {
    for (const { name, type, default: initial } of kinds[kind].parameters) {
      const value = settings.parameters[kind][name];
      if (value === undefined || type === 'array') continue;
      const { [name]: usual = initial } = base.parameters[kind];
      const text = formatValue(value);
      if (text !== formatValue(usual)) query.set(`${kind}.${name}`, text);
    }
  }
}
