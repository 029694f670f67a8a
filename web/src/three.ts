// billow-physics/three
export {
  BodyGeometry,
  BodyMesh,
  BodyPoints,
  ClothMesh,
  createWorld,
  type ClothOptions,
  type Renderer,
} from './three-bodies.js';
export { ColliderMesh } from './three-collider.js';
export { ObjectCollider, type WearOptions } from './three-object.js';
export { createSprites, type Sprites } from './three-sprites.js';
