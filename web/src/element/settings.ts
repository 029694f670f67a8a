// What a view shows, as read from its attributes and the page's URL. Values are only parsed here;
// the engine checks them when the body is made.
import { oneOf } from '../error.js';
import { kinds } from '../generated/tables.js';
import type { Value } from '../parameters.js';
import { backends, type Backend } from '../world.js';
import { checkLinkedValue } from './links.js';
import type { Model } from './model.js';
import { isEffect, kindOf, sceneNames, type SceneName } from './scenes.js';

export type Values = Record<string, Value>;

export interface Settings {
  scene: SceneName;
  backend: Backend;
  /** A lattice is shaded, in place of its nodes and springs. */
  surface: boolean;
  /** Cloth is drawn as a heat map of its strain. */
  strain: boolean;
  /** The mesh that was opened last. */
  model?: Model;
  /** The parameters that were given, for each scene. */
  parameters: Record<SceneName, Values>;
  /** The scenes with parameters from the URL whose cost has not been checked yet. */
  linked: Set<SceneName>;
}

/** A number, true or false, a list such as [0, 600], or else a word. */
export function parseValue(text: string): Value {
  if (text === 'true' || text === 'false') return text === 'true';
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
function splitKey(key: string, scene: SceneName): [string, string] {
  const dot = key.indexOf('.');
  return dot < 0 ? [scene, key] : [key.slice(0, dot), key.slice(dot + 1)];
}

function give(settings: Settings, key: string, text: string): void {
  const [scene, name] = splitKey(key, settings.scene);
  const known = oneOf(`the scene in "${key}"`, sceneNames, scene);
  const type = kinds[kindOf(known)].parameters.find((row) => row.name === name)?.type;
  settings.parameters[known][name] = type === 'text' ? text : parseValue(text);
}

// Other keys are the page's own, or were added by whoever passed the link on.
function isParameter(key: string, scene: SceneName): boolean {
  if (key.includes('.')) return sceneNames.some((each) => key.startsWith(`${each}.`));
  return kinds[kindOf(scene)].parameters.some(({ name }) => name === key);
}

export function readAttributes(element: Element): Settings {
  const settings: Settings = {
    scene: oneOf('scene', sceneNames, element.getAttribute('scene') ?? 'lattice'),
    backend: oneOf('backend', backends, element.getAttribute('backend') ?? 'auto'),
    surface: element.hasAttribute('surface'),
    strain: element.hasAttribute('strain'),
    linked: new Set(),
    // Without a prototype, so that no name is special.
    parameters: Object.fromEntries(
      [...sceneNames, 'own'].map((each) => [each, Object.create(null)]),
    ) as Settings['parameters'],
  };
  for (const [key, text] of new URLSearchParams(element.getAttribute('settings') ?? '')) {
    give(settings, key.trim(), text.trim());
  }
  return settings;
}

export function readQuery(settings: Settings, query: URLSearchParams): void {
  settings.scene = oneOf('scene', sceneNames, query.get('scene') ?? settings.scene);
  if (query.has('cpu')) settings.backend = 'cpu';
  const view = query.get('view');
  if (view !== null) {
    oneOf('view', ['springs', 'surface', 'fabric', 'strain'], view);
    if (view === 'springs' || view === 'surface') settings.surface = view === 'surface';
    else settings.strain = view === 'strain';
  }
  for (const [key, text] of query) {
    if (!isParameter(key, settings.scene)) continue;
    const [named, name] = splitKey(key, settings.scene);
    const scene = named as SceneName;
    const parameter = kinds[kindOf(scene)].parameters.find((row) => row.name === name);
    if (parameter) checkLinkedValue(parameter, parseValue(text));
    give(settings, key, text);
    settings.linked.add(scene);
  }
}

/** Takes out of `query` all that `readQuery` reads, except for the choice of back end. */
export function clearQuery(query: URLSearchParams): void {
  for (const key of [...query.keys()]) {
    const known = sceneNames.some((each) => isParameter(key, each));
    if (known || key === 'scene' || key === 'view') query.delete(key);
  }
}

/** Makes `query` say how `settings` differ from `base`. Arrays are too long for a URL. */
export function writeQuery(query: URLSearchParams, settings: Settings, base: Settings): void {
  clearQuery(query);
  if (![base.scene, 'own'].includes(settings.scene)) query.set('scene', settings.scene);
  if (kindOf(settings.scene) === 'cloth') {
    if (settings.strain !== base.strain) query.set('view', settings.strain ? 'strain' : 'fabric');
  } else if (settings.surface !== base.surface) {
    query.set('view', settings.surface ? 'surface' : 'springs');
  }
  for (const each of sceneNames) {
    for (const { name, type, default: initial } of kinds[kindOf(each)].parameters) {
      const value = settings.parameters[each][name];
      if (value === undefined || type === 'array' || type === 'mesh') continue;
      // A scene from a file starts from values of its own, which can differ between its cloths.
      const fromFile = kindOf(each) === 'cloth' || isEffect(each);
      const { [name]: usual = fromFile ? undefined : initial } = base.parameters[each];
      const text = formatValue(value);
      if (usual === undefined || text !== formatValue(usual)) query.set(`${each}.${name}`, text);
    }
  }
}
