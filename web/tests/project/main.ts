import type { World } from 'billow-physics';
import 'billow-physics/element';
import { BodyMesh, createWorld, ObjectCollider } from 'billow-physics/three';
import { Mesh, MeshBasicMaterial, PerspectiveCamera, Scene, WebGLRenderer } from 'three';

const renderer = new WebGLRenderer({ preserveDrawingBuffer: true });
renderer.setSize(300, 300);
document.body.append(renderer.domElement);

const world = await createWorld(renderer);
const sheet = world.add('lattice', { cols: 20, rows: 20, pins: 'top-row', floor: null });
const scene = new Scene().add(new BodyMesh(sheet, new MeshBasicMaterial({ color: 'red' })));
world.step(1 / 60, sheet.get('substeps'));
renderer.render(scene, new PerspectiveCamera().translateZ(6));

const view = document.querySelector('billow-view');
await view?.ready;
view?.set({ wind: 3 });
for (let frame = 0; frame < 3; ++frame) await new Promise(requestAnimationFrame);
document.title = 'drawn';

export function mistakes(world: World): void {
  world.add('collider', { shape: 'mesh', mesh: { builtin: 'figure' }, clip: 'Run', loop: false });
  // @ts-expect-error: the wearer is given already
  new ObjectCollider(world, scene).wear(new Mesh(), { worn_by: 'figure' });
  // @ts-expect-error: there is no such kind
  world.add('jelly');
  // @ts-expect-error: it is a parameter of another kind
  world.add('particles', { cols: 3 });
  // @ts-expect-error: there is no such fabric
  world.add('cloth', { fabric: 'tweed' });
  // @ts-expect-error: there is no such pattern
  world.add('lattice').set({ pins: 'bottom-row' });
}
