// Small model files, with what real ones have.
import { picture } from './bakes.js';

// A tube of 12 x 6 vertices, with a UV seam and two materials. Its top row is vertices 0 to 11.
export function tubeObj() {
  const lines = ['mtllib my tube.mtl'];
  for (let row = 0; row < 6; row++) {
    for (let i = 0; i <= 12; i++) {
      const [angle, radius] = [(i * Math.PI) / 6, 0.2 + 0.03 * row];
      if (i < 12)
        lines.push(`v ${radius * Math.cos(angle)} ${-0.1 * row} ${radius * Math.sin(angle)}`);
      lines.push(`vt ${i / 12} ${1 - row / 5}`);
    }
  }
  const corner = (row, i) => `${12 * row + (i % 12) + 1}/${13 * row + i + 1}`;
  for (let row = 0; row < 5; row++) {
    lines.push(row < 3 ? 'usemtl printed "cotton"' : 'usemtl hem');
    for (let i = 0; i < 12; i++) {
      lines.push(
        `f ${corner(row, i)} ${corner(row, i + 1)} ${corner(row + 1, i + 1)} ${corner(row + 1, i)}`,
      );
    }
  }
  return {
    'tube.obj': lines.join('\n'),
    'my tube.mtl': `newmtl hem\nKd 0.1 0.2 0.3\nd 0.5\nNs 250
      newmtl printed "cotton"\nKd 0 0 0\nmap_Kd -clamp on -s 2 3 1 C:\\art\\print 1.png`,
    'print 1.png': picture(200),
  };
}

// A skinned arm under a node that scales unevenly, which holds a mirrored tool. Its clip has each
// kind of interpolation.
export function armGltf() {
  const json = { accessors: [], bufferViews: [], buffers: [] };
  const uri = (bytes) => `data:application/octet-stream;base64,${bytes.toString('base64')}`;
  const add = (type, numbers, Type = Float32Array, more = {}) => {
    const bytes = Buffer.from(new Type(numbers).buffer);
    const at = json.buffers.push({ uri: uri(bytes), byteLength: bytes.length }) - 1;
    json.bufferViews.push({ buffer: at, byteLength: bytes.length });
    const count = numbers.length / { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
    const componentType = { Float32Array: 5126, Uint8Array: 5121, Int16Array: 5122 }[Type.name];
    json.accessors.push({ bufferView: at, componentType, count, type, ...more });
    return at;
  };
  const lowered = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1];
  const plain = {
    POSITION: add('VEC3', [0, 0, 0, 0.2, 0, 0, 0, 1, 0, 0.2, 1, 0], Float32Array, {
      min: [0, 0, 0],
      max: [0.2, 1, 0],
    }),
    TEXCOORD_0: add('VEC2', [0, 1, 1, 1, 0, 0.25, 1, 0.25]),
  };
  const indices = add('SCALAR', [0, 1, 2, 2, 1, 3], Uint8Array);
  const skinned = {
    ...plain,
    JOINTS_0: add('VEC4', [0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0], Uint8Array),
    WEIGHTS_0: add('VEC4', [1, 0, 0, 0, 0.7, 0.3, 0, 0, 0.5, 0.25, 0.25, 0, 1, 0, 0, 0]),
  };
  const input = add('SCALAR', [0, 0.505, 2]);
  const turns = [0, 0, 0, 32767, 0, 0, 23170, 23170, 0, 32767, 0, 0];
  const spline = [
    0, 0, 0, 0, 0, 0, 1, 2, 0, 1, 0, 0, 0.5, 0, 1, 0, 3, 0, 0, 1, 0, 0, 0.2, 0, 0, 0, 0,
  ];
  const curves = [
    [2, 'rotation', 'LINEAR', add('VEC4', turns, Int16Array, { normalized: true })],
    [1, 'translation', 'CUBICSPLINE', add('VEC3', spline)],
    [3, 'scale', 'STEP', add('VEC3', [-1, 1, 1, -0.5, 2, 1, -0.5, 2, 1])],
  ];
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0, 4] }],
    nodes: [
      { matrix: [0, 0, 2, 0, 0, 1, 0, 0, -1, 0, 0, 0, 3, 0, 0, 1], children: [1] },
      { name: 'Shoulder', children: [2] },
      { name: 'Elbow', translation: [0, 0.5, 0], children: [3] },
      { name: 'Tool', translation: [0, 0.5, 0], scale: [-1, 1, 1], mesh: 1 },
      { name: 'Arm', mesh: 0, skin: 0 },
    ],
    skins: [{ joints: [1, 2], inverseBindMatrices: add('MAT4', [...lowered(0), ...lowered(0.5)]) }],
    meshes: [skinned, plain].map((attributes, material) => ({
      primitives: [{ attributes, indices, material }],
    })),
    animations: [
      {
        name: 'Wave',
        samplers: curves.map(([, , interpolation, output]) => ({ input, output, interpolation })),
        channels: curves.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
      },
    ],
    materials: [
      { name: 'Skin', pbrMetallicRoughness: { baseColorFactor: [0.5, 0.25, 0, 1] } },
      {
        name: 'Velvet',
        pbrMetallicRoughness: { baseColorTexture: { index: 1 } },
        extensions: { KHR_materials_sheen: { sheenColorFactor: [1, 0, 0] } },
      },
    ],
    extensionsUsed: ['KHR_materials_sheen'],
    textures: [{ source: 0 }, { source: 1, sampler: 0 }],
    samplers: [{ magFilter: 9728, wrapS: 33648 }],
    images: [10, 20].map((red) => ({ uri: uri(picture(red)) })),
    ...json,
  });
}
