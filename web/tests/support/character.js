// Scenes for Node or a page, which use nothing from outside themselves, and their checks.
import assert from 'node:assert/strict';

/**
 * Dresses a column of two SkinnedMeshes, with a skirt that has a skin and a cape that hangs from a
 * bone. It is made in centimetres, and bends as it travels. Gives the farthest that pins and the
 * collider were from where three.js puts them in the same frame, and how far free vertices swung.
 */
export async function dressColumn({ backend, bindMode, mirror = 1, frames = 20 }) {
  const THREE = await import('three');
  const { ColliderMesh, createWorld, ObjectCollider } = await import('billow-physics/three');

  const hips = Object.assign(new THREE.Bone(), { name: 'hips' });
  const chest = Object.assign(new THREE.Bone(), { name: 'chest' });
  hips.position.y = chest.position.y = 60;
  const hero = new THREE.Group().add(hips.add(chest));
  hero.updateMatrixWorld();
  const skinned = (geometry, bones) => {
    const { position } = geometry.attributes;
    const [joints, weights] = [[], []];
    for (let i = 0; i < position.count; ++i) {
      const share = THREE.MathUtils.clamp(position.getY(i) / 160, 0, 1);
      joints.push(bones.indexOf(hips), bones.indexOf(chest), 0, 0);
      weights.push(1 - share, share, 0, 0);
    }
    geometry.setAttribute('skinIndex', new THREE.Uint16BufferAttribute(joints, 4));
    geometry.setAttribute('skinWeight', new THREE.Float32BufferAttribute(weights, 4));
    // A place of its own makes a bindMatrix that is not the identity.
    const mesh = new THREE.SkinnedMesh(geometry.translate(-7, 0, 0));
    mesh.position.x = 7;
    mesh.bind(new THREE.Skeleton(bones));
    mesh.bindMode = bindMode;
    // A detached mesh takes the hero's scale twice, which would leave it 1.6 cm tall.
    if (bindMode === 'detached') mesh.scale.setScalar(100);
    hero.add(mesh);
    return mesh;
  };
  const tube = (top, bottom, height, y, open) =>
    new THREE.CylinderGeometry(top, bottom, height, 12, 4, open).translate(0, y, 0);
  const parts = [
    skinned(tube(10, 10, 80, 40), [hips, chest]),
    skinned(tube(10, 8, 80, 120), [chest, hips]),
  ];
  const skirt = skinned(tube(13, 25, 40, 70, true), [hips, chest]);
  const cape = new THREE.Mesh(new THREE.PlaneGeometry(30, 40, 4, 4));
  chest.add(cape.translateZ(-16).translateY(15));
  hero.scale.set(0.01 * mirror, 0.01, 0.01);
  hero.position.set(3, 0, -2);
  hero.rotation.y = 2;

  const mixer = new THREE.AnimationMixer(hero);
  const bend = new THREE.NumberKeyframeTrack('chest.rotation[z]', [0, 0.2, 0.4], [0.1, 0.6, 0.1]);
  mixer.clipAction(new THREE.AnimationClip('bend', -1, [bend])).play();
  mixer.update(0.05);

  const world = await (backend === 'gpu'
    ? createWorld(
        new (await import('three/webgpu')).WebGPURenderer({ device: globalThis.testDevice }),
        { backend },
      )
    : (await import('billow-physics')).createWorld({ backend }));
  const collider = new ObjectCollider(world, hero);
  const clothes = [
    [skirt, 13],
    [cape, 5],
  ].map(([source, top]) => {
    const pins = Array.from({ length: top }, (_, i) => i);
    return { source, top, cloth: collider.wear(source, { pins, substeps: 6 }) };
  });
  const drawn = new ColliderMesh(collider.body);
  world.settle(0.1);

  const result = { pins: 0, collider: 0, swing: 0, hidden: !skirt.visible && !cape.visible };
  const inWorld = (mesh, i) =>
    mesh.getVertexPosition(i, new THREE.Vector3()).applyMatrix4(mesh.matrixWorld);
  for (let frame = 0; frame < frames; ++frame) {
    mixer.update(1 / 60);
    hero.position.x += 0.02;
    world.step(1 / 60);
    // Only now, as a renderer would.
    hero.updateMatrixWorld();
    drawn.updateMatrixWorld();
    for (const { source, top, cloth } of clothes) {
      const positions = await cloth.body.positions();
      for (let i = 0; i < cloth.body.count; ++i) {
        const gap = inWorld(source, i).distanceTo(new THREE.Vector3().fromArray(positions, 3 * i));
        const key = i < top ? 'pins' : 'swing';
        result[key] = Math.max(result[key], gap);
      }
    }
    const skin = parts.flatMap((part) =>
      Array.from({ length: part.geometry.attributes.position.count }, (_, i) => inWorld(part, i)),
    );
    for (let i = 0; i < drawn.geometry.attributes.position.count; ++i) {
      const point = inWorld(drawn, i);
      const gap = Math.min(...skin.map((other) => other.distanceTo(point)));
      result.collider = Math.max(result.collider, gap);
    }
  }
  world.dispose();
  return result;
}

export function checkColumn({ pins, collider, swing, hidden }) {
  assert.ok(pins < 1e-5, `pins are ${pins} m off`);
  assert.ok(collider < 1e-5, `the collider is ${collider} m off`);
  assert.ok(swing > 0.01 && swing < 0.6, `the cloth swung ${swing} m`);
  assert.ok(hidden);
}

export async function countStart(backend) {
  const { BoxGeometry } = await import('three');
  const world = await (
    await import('billow-physics')
  ).createWorld({ backend, device: globalThis.testDevice });
  const { attributes, index } = new BoxGeometry(0.1, 0.1, 0.1).translate(0.51, 0.01, 0.52);
  const mesh = { positions: attributes.position.array, triangles: index.array };
  world.add('collider', { shape: 'mesh', mesh });
  const sheet = { sheet_vertices: [2, 2], gravity: [0, 0, 0], substeps: 2 };
  world.add('cloth', sheet);
  world.add('cloth', { ...sheet, scale: 0.5, rotate: [90, 0, 0], translate: [0, 0.1, 0.17] });
  world.step(1 / 60);
  const report = await world.contacts();
  world.dispose();
  return report;
}

export function checkStart({ startCrossings, startSunken, warnings }) {
  // Three edges of the small sheet pass through the large one, whose diagonal passes through it.
  assert.equal(startCrossings, 4);
  assert.equal(startSunken, 1);
  assert.match(warnings.join(), /through cloth.*1 vertex lies inside/);
}
