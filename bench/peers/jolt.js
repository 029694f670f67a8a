// The cloth scenes on jolt-physics. Only its multithreaded build has SIMD; it gets no workers here.
import loadJolt from 'jolt-physics/wasm-multithread';

import { play } from './play.js';

const Jolt = await loadJolt();
const layer = 0;

function makeWorld() {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(layer, layer);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(layer, new Jolt.BroadPhaseLayer(0));
  const settings = new Jolt.JoltSettings();
  settings.mMaxWorkerThreads = 0;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    layers,
    1,
    pairs,
    1,
  );
  return new Jolt.JoltInterface(settings);
}

function makeSheet({ motion, side }) {
  const hangs = motion === 'hang';
  const sheet = new Jolt.SoftBodySharedSettings();
  const vertex = new Jolt.SoftBodySharedSettingsVertex();
  for (let i = 0; i < side * side; ++i) {
    vertex.mPosition.x = (i % side) / (side - 1) - 0.5;
    vertex.mPosition.y = hangs ? 0 : 0.3;
    vertex.mPosition.z = Math.floor(i / side) / (side - 1) - 0.5;
    vertex.mInvMass = hangs && (i === 0 || i === side - 1) ? 0 : (side * side) / 0.2;
    sheet.mVertices.push_back(vertex);
  }
  const face = new Jolt.SoftBodySharedSettingsFace(0, 0, 0, 0);
  const addFace = (...corners) => {
    corners.forEach((corner, i) => face.set_mVertex(i, corner));
    sheet.AddFace(face);
  };
  for (let i = 0; i < side * (side - 1); ++i) {
    if (i % side === side - 1) continue;
    addFace(i, i + side, i + side + 1);
    addFace(i, i + side + 1, i + 1);
  }
  const springs = new Jolt.SoftBodySharedSettingsVertexAttributes();
  // Compliances, in m/N. With diagonals much stiffer than this, the sheet explodes.
  springs.mCompliance = 1e-5;
  springs.mShearCompliance = 0.2;
  springs.mBendCompliance = 1;
  if (hangs) springs.mLRAType = Jolt.SoftBodySharedSettings_ELRAType_EuclideanDistance;
  // Dihedral bending takes twice as long.
  sheet.CreateConstraints(springs, 1, Jolt.SoftBodySharedSettings_EBendType_Distance);
  sheet.Optimize();
  return sheet;
}

/** Plays and judges a scene at `substeps` a frame. The rest is as in `play`. */
export function playJolt(scene, substeps, judge) {
  const world = makeWorld();
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  const place = [new Jolt.RVec3(0, 0, 0), Jolt.Quat.prototype.sIdentity()];
  if (scene.motion === 'drape') {
    const ball = new Jolt.BodyCreationSettings(
      new Jolt.SphereShape(0.25),
      ...place,
      Jolt.EMotionType_Static,
      layer,
    );
    ball.mFriction = 0.5;
    bodies.CreateAndAddBody(ball, Jolt.EActivation_DontActivate);
  }
  const settings = new Jolt.SoftBodyCreationSettings(makeSheet(scene), ...place, layer);
  settings.mNumIterations = substeps;
  settings.mLinearDamping = 0.3;
  settings.mFriction = 0.5;
  settings.mAllowSleeping = false;
  settings.mUpdatePosition = false; // so vertices stay in world space
  const body = bodies.CreateSoftBody(settings);
  bodies.AddBody(body.GetID(), Jolt.EActivation_Activate);

  const vertices = Jolt.castObject(
    body.GetMotionProperties(),
    Jolt.SoftBodyMotionProperties,
  ).GetVertices();
  const word = (i) =>
    (Jolt.getPointer(vertices.at(i)) + Jolt.SoftBodyVertexTraits.prototype.mPositionOffset) / 4;
  const [first, stride] = [word(0), word(1) - word(0)];
  const result = play(
    scene,
    {
      step: () => world.Step(1 / 60, 1),
      positions: () =>
        new Float32Array(3 * vertices.size()).map(
          (_, i) => Jolt.HEAPF32[first + stride * Math.floor(i / 3) + (i % 3)],
        ),
    },
    judge,
  );
  Jolt.destroy(settings);
  Jolt.destroy(world);
  return result;
}
