// Turns built-in scenes into the package's parameters. It knows the spellings that those files use;
// any other becomes a key that the engine refuses.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { parse } from 'smol-toml';

function clothOf({ sheet, mesh, fineness, pins, fabric, ...rest }) {
  const { like, ...own } = typeof fabric === 'string' ? { like: fabric } : { ...fabric };
  const held = pins?.region ? { pin_region: [...pins.region.min, ...pins.region.max] } : { pins };
  return {
    sheet_size: sheet?.size,
    sheet_vertices: sheet?.vertices,
    mesh: mesh && { builtin: mesh, fineness },
    fabric: like,
    ...own,
    ...held,
    ...rest,
  };
}

function colliderOf({ mesh, fineness, ...table }) {
  if (mesh) return { shape: 'mesh', mesh: { builtin: mesh, fineness }, ...table };
  const shape = ['plane', 'sphere', 'capsule', 'box'].find((word) => word in table);
  const { [shape]: sizes, ...rest } = table;
  return { shape, ...sizes, ...rest };
}

function emitterOf(table) {
  return { shape: 'size' in table ? 'box' : 'radius' in table ? 'sphere' : 'point', ...table };
}

/** The cloths and colliders of scenes/NAME.toml, and its 3D particles. */
export function readScene(name) {
  const text = readFileSync(join(import.meta.dirname, `../../scenes/${name}.toml`), 'utf8');
  const { cloth = [], collider = [], gravity, wind, settle = 0, ...rest } = parse(text);
  const { particles, emitter = [], force = [] } = rest;
  return {
    settle,
    cloths: cloth.map((table) => clothOf({ gravity, wind, ...table })),
    colliders: collider.map(colliderOf),
    effect: particles && {
      particles: { gravity, wind, ...particles[0] },
      emitters: emitter.map(emitterOf),
      forces: force,
    },
  };
}
