// Particles as streaks in a half-float picture that fades, which leaves their trails.
import {
  attribute,
  clamp,
  float,
  min,
  mix,
  texture,
  uniform,
  varying,
  vec2,
  vec3,
  vec4,
  vertexIndex,
} from 'three/tsl';
import {
  HalfFloatType,
  Mesh,
  type NodeMaterial,
  OrthographicCamera,
  QuadMesh,
  RenderTarget,
  Scene,
  Vector2,
  type InterleavedBufferAttribute,
  type Node,
} from 'three/webgpu';

import type { Body } from '../body.js';
import { look } from '../generated/tables.js';
import { BodyGeometry, BodyPoints } from '../three.js';
import type { Vertices } from '../vertices.js';
import type { Values } from './settings.js';
import { flatMaterial } from './shading.js';
import type { Frame, Stage, StageContext } from './stage.js';
import { trailFade } from './viewer.js';

const largestRadius = 1; // CSS px
// Of the mean distance between particles, so that a crowd stays see-through.
const radiusShare = 0.06;
// With fewer CSS px² than this for each particle, streaks turn translucent, so that a crowd shows
// its density in place of a flat colour.
const roomForOpaque = 100;
const leastOpacity = 0.45;
// Below this many device pixels for each particle, one pixel is all that can be seen of it.
const pixelsForStreak = 8;

/** A quad for each particle: the body's stream advances by instance. */
class StreakGeometry extends BodyGeometry {
  protected override rebuilt({ count }: Vertices): void {
    const { data } = this.getAttribute('position') as InterleavedBufferAttribute;
    Object.assign(data, { isInstancedInterleavedBuffer: true, meshPerAttribute: 1 });
    Object.assign(this, { isInstancedBufferGeometry: true, instanceCount: count });
    this.setIndex([0, 1, 2, 2, 1, 3]);
  }
}

export class ParticleStage implements Stage {
  static readonly solid = false;
  static readonly hint = 'Move the pointer or a finger to push the particles.';

  readonly body: Body<'particles'>;
  readonly #context: StageContext;
  readonly #trails = new RenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });
  readonly #scene = new Scene();
  readonly #camera = new OrthographicCamera();
  readonly #screen = new QuadMesh(flatMaterial(null, vec4(texture(this.#trails.texture).rgb, 1)));
  readonly #streaks: Mesh<StreakGeometry>;
  readonly #points: BodyPoints;
  readonly #box = uniform(new Vector2());
  readonly #maxSpeed = uniform(1);
  readonly #lead = uniform(0); // s
  readonly #advanced = uniform(0); // s
  readonly #radius = uniform(1); // CSS px
  readonly #opacity = uniform(1);
  readonly #pixel = uniform(1); // CSS px
  readonly #loss = uniform(0); // of the trails' brightness in this frame
  #drawn = false;
  #wipe = true;
  #cast = ''; // which particles there were at the last refresh
  #steeringCap = 0; // zero unless the count is "auto"

  constructor(context: StageContext, parameters: Values) {
    const { world, viewer, renderer } = context;
    this.#context = context;
    this.body = world.add('particles', { ...parameters, box: [viewer.width, viewer.height] });
    this.#streaks = new Mesh(new StreakGeometry(this.body), this.#streakMaterial());
    this.#streaks.frustumCulled = false;
    this.#points = new BodyPoints(this.body, this.#pointMaterial());
    const veil = new Mesh(
      this.#screen.geometry,
      flatMaterial(vec4(attribute<'vec3'>('position', 'vec3').xy, 0, 1), vec4(0, 0, 0, this.#loss)),
    );
    veil.frustumCulled = false;
    this.#scene.add(veil, this.#streaks, this.#points);
    renderer.sortObjects = false;
    renderer.autoClear = false;
    this.#followPointer();
  }

  refresh(): void {
    const { viewer, renderer } = this.#context;
    const { body } = this;
    const box = [viewer.width, viewer.height] as const;
    const resized = (body.get('box') ?? []).join() !== box.join();
    body.set({ box });
    // An element that starts undisplayed learns its size only now.
    if (resized && !this.#drawn) body.reset();
    this.#box.value.set(viewer.width, viewer.height);
    this.#maxSpeed.value = Math.max(body.get('max_speed'), Number.EPSILON);
    this.#pixel.value = 1 / renderer.getPixelRatio();
    this.#trails.setSize(renderer.domElement.width, renderer.domElement.height);
    const cap = body.get('count') === 'auto' && !body.get('start') ? body.get('max_count') : 0;
    if (cap !== 0 && cap !== this.#steeringCap) viewer.startSteering(body.count, cap);
    this.#steeringCap = cap;
    // Nothing fades during a pause, so particles that have gone would stay in the picture.
    const cast = [body.count, body.get('seed'), body.get('start')?.[0]].join();
    this.#wipe ||= this.#context.paused && cast !== this.#cast;
    this.#cast = cast;
  }

  restarted(): void {
    this.#wipe = true;
  }

  draw({ elapsed, advanced, work }: Frame): void {
    const { viewer, renderer } = this.#context;
    if (this.#steeringCap !== 0) viewer.steer(this.body, elapsed, work);
    const pixel = this.#pixel.value;
    const room = (viewer.width * viewer.height) / this.body.count;
    this.#streaks.visible = room > pixelsForStreak * pixel * pixel;
    this.#points.visible = !this.#streaks.visible;
    this.#radius.value = Math.max(
      Math.min(Math.sqrt(room) * radiusShare, largestRadius),
      pixel / 2,
    );
    // The first picture has no trails to crowd it, and during a pause it is the only one.
    const opacity = this.#wipe ? 1 : room / roomForOpaque;
    this.#opacity.value = Math.max(Math.min(opacity, 1), leastOpacity);
    this.#lead.value = viewer.lead;
    this.#advanced.value = advanced;
    this.#loss.value = this.#wipe ? 1 : 1 - trailFade(elapsed);
    this.#wipe = false;
    this.#drawn = true;
    this.#streaks.geometry.update();
    renderer.setRenderTarget(this.#trails);
    renderer.render(this.#scene, this.#camera);
    renderer.setRenderTarget(null);
    this.#screen.render(renderer);
  }

  figures(): Record<string, number | string> {
    const particles = this.body.count;
    return this.#steeringCap ? { particles, quality: this.#context.viewer.tier } : { particles };
  }

  dispose(): void {
    this.#trails.dispose();
    this.#streaks.geometry.dispose();
    this.#points.geometry.dispose();
  }

  #followPointer(): void {
    const { renderer, signal } = this.#context;
    const canvas = renderer.domElement;
    const pointer: [number, number] = [0, 0];
    const pushing = { pointer };
    const push = (event: PointerEvent) => {
      pointer[0] = event.offsetX;
      pointer[1] = event.offsetY;
      this.body.set(pushing);
    };
    const leave = () => {
      this.body.set({ pointer: null });
    };
    canvas.addEventListener('pointerdown', push, { signal });
    canvas.addEventListener('pointermove', push, { signal });
    // A finger that lifts or is cancelled leaves too.
    canvas.addEventListener('pointerleave', leave, { signal });
  }

  #particle() {
    const velocity = attribute<'vec2'>('velocity', 'vec2');
    const speed = velocity.length();
    const t = min(speed.div(this.#maxSpeed), 1);
    const hue = mix(vec3(...look.particle_slow), vec3(...look.particle_fast), t);
    return {
      velocity,
      speed,
      place: attribute<'vec2'>('position', 'vec2').sub(velocity.mul(this.#lead)),
      colour: varying(hue.mul(mix(look.particle_dimmest, 1, t))),
    };
  }

  #toClip(place: Node<'vec2'>): Node<'vec4'> {
    return vec4(place.div(this.#box).mul(vec2(2, -2)).add(vec2(-1, 1)), 0, 1);
  }

  #pointMaterial(): NodeMaterial {
    const { place, colour } = this.#particle();
    return flatMaterial(this.#toClip(place), vec4(colour, 1));
  }

  // A capsule over the way that the particle has come since the last frame.
  #streakMaterial(): NodeMaterial {
    const { velocity, speed, place, colour } = this.#particle();
    const heading = speed.greaterThan(1e-3).select(velocity.div(speed), vec2(1, 0));
    const way = speed.mul(this.#advanced);
    const edge = this.#radius.add(this.#pixel.mul(0.5));
    const along = mix(way.add(edge).negate(), edge, float(vertexIndex.bitAnd(1)));
    const across = mix(edge.negate(), edge, float(vertexIndex.shiftRight(1)));
    const corner = place
      .add(heading.mul(along))
      .add(vec2(heading.y.negate(), heading.x).mul(across));

    const local = varying(vec3(along, across, way));
    const nearest = clamp(local.x, local.z.negate(), 0);
    const distance = vec2(local.x.sub(nearest), local.y).length();
    const cover = clamp(edge.sub(distance).div(this.#pixel), 0, 1);
    // The tail is a frame old, so it has faded as the trails have.
    const fade = this.#loss.mul(nearest).div(local.z.max(1e-3)).add(1);
    return flatMaterial(this.#toClip(corner), vec4(colour.mul(fade), cover.mul(this.#opacity)));
  }
}
