export { openDevice } from './adapter.js';
export type { Body, BodyOptions, BuiltinMesh, Kind, ReadOptions } from './body.js';
export type { ClothReport, ContactReport, Repairs, Solid } from './cloth.js';
export { BillowError, type ErrorKind } from './error.js';
export { kinds, spatialParticles, version, type Definitions } from './generated/tables.js';
export type { BoneData, KindInfo, MeshData, Numbers, ParameterInfo, Value } from './parameters.js';
export type { ParticleHit, ParticleReport } from './particles.js';
export type { Vertices } from './vertices.js';
export { createWorld, type Backend, type World, type WorldOptions } from './world.js';
