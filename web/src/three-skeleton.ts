// The meshes and bones of a three.js object as one skin.
//
// Its rest space is in metres, with the world's axes and the object's place as the origin, as they
// are when it is made. Skinned meshes are in their bind pose there.
import { DetachedBindMode, Matrix4, type Mesh, type Object3D, type SkinnedMesh } from 'three';

import { reject } from './error.js';
import type { BoneData, MeshData } from './parameters.js';
import { floatsOf, meshOf } from './three-geometry.js';

/** A mesh in rest space. */
export type Part = Required<Pick<MeshData, 'positions' | 'triangles' | 'joints' | 'weights'>> &
  Pick<MeshData, 'uvs'>;

interface Joint {
  readonly node: Object3D;
  /** A mesh in DetachedBindMode, whose own place comes on top of its bones'. */
  readonly detached?: { readonly mesh: SkinnedMesh; readonly unbind: Matrix4 };
  /** From rest space to the node's own. */
  readonly offset: Matrix4;
}

type Mover = Omit<Joint, 'offset'>;

const scratch = new Matrix4();

// The pass in which each node was last brought up to date. Bones share most of their ancestors.
const updatedIn = new WeakMap<Object3D, number>();
let passes = 0;

function newPass(): number {
  return (passes = (passes + 1) & 0x3fffffff);
}

function worldMatrixOf(node: Object3D, pass: number): Matrix4 {
  if (updatedIn.get(node) !== pass) {
    updatedIn.set(node, pass);
    if (node.parent) worldMatrixOf(node.parent, pass);
    node.matrixWorldNeedsUpdate = true;
    node.updateWorldMatrix(false, false);
    // Its other children have yet to follow it, when the renderer updates the scene.
    node.matrixWorldNeedsUpdate = true;
  }
  return node.matrixWorld;
}

/** The same product as in SkinnedMesh.applyBoneTransform, where an attached mesh's place cancels. */
function placeOf({ node, detached }: Mover, out: Matrix4, pass = newPass()): Matrix4 {
  out.copy(worldMatrixOf(node, pass));
  if (!detached) return out;
  return out.premultiply(detached.unbind).premultiply(worldMatrixOf(detached.mesh, pass));
}

function ancestorsOf(node: Object3D): Object3D[] {
  const ancestors: Object3D[] = [];
  node.traverseAncestors((each) => ancestors.push(each));
  return ancestors;
}

// To within the rounding of inverse bind matrices that are stored as floats.
function isNear(a: Matrix4, b: Matrix4): boolean {
  const size = a.getMaxScaleOnAxis();
  return a.elements.every((x, i) => Math.abs(x - (b.elements[i] ?? 0)) <= 2e-6 * size);
}

export function isSkinned(mesh: Mesh): mesh is SkinnedMesh {
  return 'isSkinnedMesh' in mesh;
}

export function isOnBone(mesh: Mesh): boolean {
  return ancestorsOf(mesh).some((node) => 'isBone' in node);
}

export class Skin {
  /** Joints are only ever added, so parts stay valid. */
  readonly bones: BoneData[] = [];
  readonly #joints: Joint[] = [];
  readonly #indices = new Map<Object3D, number[]>();
  readonly #names = new Set<string>();
  #matrices = new Float32Array();

  constructor(object: Object3D) {
    const rest = placeOf({ node: object }, new Matrix4()).setPosition(0, 0, 0);
    if (!rest.determinant()) reject('object', 'placed with a scale other than 0', object.name);
    this.#add({ node: object, offset: rest.invert() });
  }

  /** For Body.pose. It allocates only after joints have been added. */
  matrices(): Float32Array {
    const joints = this.#joints;
    if (this.#matrices.length !== 16 * joints.length) {
      this.#matrices = new Float32Array(16 * joints.length);
    }
    const pass = newPass();
    for (let i = 0; i < joints.length; ++i) {
      const joint = joints[i] as Joint;
      placeOf(joint, scratch, pass)
        .multiply(joint.offset)
        .toArray(this.#matrices, 16 * i);
    }
    return this.#matrices;
  }

  /** A mesh where it is now among the bones, with no skin. */
  shapeOf(mesh: Mesh): MeshData {
    const rest = isSkinned(mesh) ? this.#bind(mesh).rest : this.#restOf({ node: mesh });
    return meshOf(mesh.geometry, rest, mesh.morphTargetInfluences);
  }

  /** A mesh that goes on moving as three.js moves it. */
  partOf(mesh: Mesh): Part {
    if (isSkinned(mesh)) {
      const { rest, joints, weights } = this.#bind(mesh);
      return { ...meshOf(mesh.geometry, rest, mesh.morphTargetInfluences), joints, weights };
    }
    const rest = this.#restOf({ node: mesh });
    const joint = this.#add({ node: mesh, offset: rest.clone().invert() });
    const shape = meshOf(mesh.geometry, rest, mesh.morphTargetInfluences);
    const numbers = (4 * shape.positions.length) / 3;
    return {
      ...shape,
      joints: new Uint32Array(numbers).fill(joint),
      weights: new Float32Array(numbers).map((_, i) => (i % 4 === 0 ? 1 : 0)),
    };
  }

  #bind(mesh: SkinnedMesh) {
    const { skinIndex, skinWeight } = mesh.geometry.attributes;
    if (!(mesh as Partial<SkinnedMesh>).skeleton || !skinIndex || !skinWeight) {
      reject('a SkinnedMesh', 'bound, with skinIndex and skinWeight attributes', mesh.name);
    }
    const [indices, weights] = [floatsOf(skinIndex, 4), floatsOf(skinWeight, 4)];
    const weighted = new Set<number>();
    indices.forEach((index, i) => weights[i] && weighted.add(index));
    const detached =
      mesh.bindMode === DetachedBindMode
        ? { mesh, unbind: mesh.bindMatrix.clone().invert() }
        : undefined;
    const bones = mesh.skeleton.bones
      .map((node, index) => ({
        node,
        detached,
        index,
        depth: ancestorsOf(node).length,
        own: mesh.bindMatrix
          .clone()
          .premultiply(mesh.skeleton.boneInverses[index] ?? new Matrix4()),
      }))
      .sort((a, b) => a.depth - b.depth);
    // The bind pose hangs from a bone that an earlier mesh has placed, or else from the highest.
    const movers = bones.filter(({ index }) => weighted.has(index));
    const anchor = movers.find(({ node }) => this.#indices.has(node)) ?? movers[0];
    if (!anchor || movers.length < weighted.size) {
      reject('a SkinnedMesh', "weighted to its skeleton's bones", mesh.name);
    }
    const rest = this.#restOf(anchor).multiply(anchor.own);
    const unrest = rest.clone().invert();
    const jointOf: number[] = [];
    for (const { node, index, own } of bones) {
      jointOf[index] = this.#add({ node, detached, offset: own.multiply(unrest) });
    }
    return { rest, joints: indices.map((index) => jointOf[index] ?? 0), weights };
  }

  /** The first joint of the nearest of `nodes` that has one, or -1. */
  #nearest(nodes: Object3D[]): number {
    return nodes.map((node) => this.#indices.get(node)?.[0]).find((i) => i !== undefined) ?? -1;
  }

  /** From a node's own space to rest space, as it now lies to the joint that carries it. */
  #restOf(mover: Mover): Matrix4 {
    const nearest = this.#nearest([mover.node, ...ancestorsOf(mover.node)]);
    const carrier = this.#joints[Math.max(nearest, 0)] as Joint;
    const back = placeOf(carrier, new Matrix4()).multiply(carrier.offset).invert();
    return back.multiply(placeOf(mover, scratch));
  }

  /** Gives its index, which is that of an equal joint if there is one. */
  #add(joint: Joint): number {
    const { node, detached, offset } = joint;
    const known = this.#indices.get(node) ?? [];
    const equal = known.find((index) => {
      const other = this.#joints[index] as Joint;
      return other.detached?.mesh === detached?.mesh && isNear(other.offset, offset);
    });
    if (equal !== undefined) return equal;

    const index = this.#joints.push(joint) - 1;
    const name = !node.name || this.#names.has(node.name) ? `${node.name}#${index}` : node.name;
    const [x = 0, y = 0, z = 0] = offset.clone().invert().elements.slice(12);
    this.bones.push({ name, parent: this.#nearest(ancestorsOf(node)), position: [x, y, z] });
    this.#names.add(name);
    this.#indices.set(node, [...known, index]);
    return index;
  }
}

function join<Joined extends Float32Array | Uint32Array>(
  type: new (length: number) => Joined,
  arrays: readonly ArrayLike<number>[],
): Joined {
  const joined = new type(arrays.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const array of arrays) {
    joined.set(array, at);
    at += array.length;
  }
  return joined;
}

export function merge(parts: readonly Part[], bones: readonly BoneData[]): MeshData {
  const all = (name: 'positions' | 'triangles' | 'joints' | 'weights') =>
    parts.map((part) => part[name]);
  const triangles = join(Uint32Array, all('triangles'));
  let [corner, vertices] = [0, 0];
  for (const part of parts) {
    for (const index of part.triangles) triangles[corner++] = vertices + index;
    vertices += part.positions.length / 3;
  }
  return {
    positions: join(Float32Array, all('positions')),
    triangles,
    joints: join(Uint32Array, all('joints')),
    weights: join(Float32Array, all('weights')),
    bones,
  };
}
