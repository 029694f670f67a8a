// One scene, running: its device, world, renderer and frame loop.
import { LinearSRGBColorSpace, WebGPURenderer } from 'three/webgpu';

import { openDevice } from '../adapter.js';
import type { Body } from '../body.js';
import { BillowError } from '../error.js';
import { createWorld } from '../three.js';
import type { World } from '../world.js';
import { ClothStage, EffectStage } from './cloth-stage.js';
import { LatticeStage } from './lattice-stage.js';
import { checkWork } from './links.js';
import type { Model } from './model.js';
import { ParticleStage } from './particle-stage.js';
import { isEffect, kindOf, type SceneName } from './scenes.js';
import type { Settings, Values } from './settings.js';
import type { Frame, Stage, StageContext, StageType } from './stage.js';
import type { Stats } from './stats.js';
import { Viewer } from './viewer.js';

const stages: Record<ReturnType<typeof kindOf>, StageType> = {
  cloth: ClothStage,
  lattice: LatticeStage,
  particles: ParticleStage,
};

export function stageOf(scene: SceneName): StageType {
  return isEffect(scene) ? EffectStage : stages[kindOf(scene)];
}

// Denser screens cost much more to fill, and look no better.
const mostPixelRatio = 2;
const reportInterval = 500; // ms

export interface SessionHost {
  /** The canvas goes here, and takes its size. */
  readonly container: HTMLElement;
  /** The CSS px at its right that the panel hides. */
  covered(): number;
  report(stats: Stats): void;
  /** The session cannot go on. */
  fail(error: unknown): void;
}

export class Session implements StageContext {
  readonly viewer: Viewer;
  readonly #settings: Settings;
  readonly #host: SessionHost;
  readonly #device: GPUDevice | null;
  readonly #ending = new AbortController();
  readonly #frame: Frame = { elapsed: 0, advanced: 0, work: 0 };
  #stage!: Stage;
  #paused = true;
  #visible = false;
  #stale = false; // the container has another size
  #request = 0;
  #lastTime = NaN; // ms; NaN after a break
  #steps = 0;
  #solver = 0; // ms a step
  #fps = 0;
  #timingDue = true;
  // Since the last report.
  readonly #tally = { since: 0, frames: 0, steps: 0, solver: 0 };

  static async open(settings: Settings, host: SessionHost): Promise<Session> {
    const device = settings.backend === 'cpu' ? null : await openDevice();
    if (!device && settings.backend === 'gpu') {
      throw new BillowError('no_device', 'backend "gpu" needs WebGPU, and there is no adapter');
    }
    const { solid } = stageOf(settings.scene);
    const renderer = new WebGPURenderer({
      ...(device ? { device } : { forceWebGL: true }),
      antialias: solid,
      depth: solid,
    });
    // The Look's colours are display values, so nothing is to be converted.
    renderer.outputColorSpace = LinearSRGBColorSpace;
    let session: Session | undefined;
    try {
      await renderer.init().catch(() => {
        throw new BillowError('no_device', 'this browser offers neither WebGPU nor WebGL2');
      });
      session = new Session(await createWorld(renderer), renderer, device, settings, host);
      session.#raiseStage();
      return session;
    } catch (error) {
      if (session) {
        session.close();
      } else {
        void renderer.dispose();
        device?.destroy();
      }
      throw error;
    }
  }

  private constructor(
    readonly world: World,
    readonly renderer: WebGPURenderer,
    device: GPUDevice | null,
    settings: Settings,
    host: SessionHost,
  ) {
    this.viewer = new Viewer();
    this.#device = device;
    this.#settings = settings;
    this.#host = host;
    const lost = () => {
      this.fail(new BillowError('device', 'the GPU device was lost.'));
    };
    renderer.onDeviceLost = lost;
    // three.js keeps quiet about a device that was destroyed.
    void device?.lost.then(lost);
  }

  get body(): Body {
    return this.#stage.body;
  }

  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  get paused(): boolean {
    return this.#paused;
  }

  get scene(): SceneName {
    return this.#settings.scene;
  }

  get model(): Model | undefined {
    return this.#settings.model;
  }

  get covered(): number {
    return this.#host.covered();
  }

  get strain(): boolean {
    return this.#settings.strain;
  }

  get surface(): boolean {
    return this.#settings.surface;
  }

  get stats(): Stats {
    return {
      backend: this.world.device ? 'WebGPU' : 'WebAssembly',
      device: this.world.device ? this.world.deviceName : 'SIMD, drawn with WebGL2',
      fps: this.#fps,
      solver: this.#solver,
      steps: this.#steps,
      figures: this.#stage.figures(),
    };
  }

  /** It steps while it is visible and not paused, and draws only while it is visible. */
  setActivity(visible: boolean, paused: boolean): void {
    if (visible === this.#visible && paused === this.#paused) return;
    this.#visible = visible;
    this.#paused = paused;
    this.#lastTime = NaN;
    this.#fps = 0;
    cancelAnimationFrame(this.#request);
    this.#request = 0;
    this.refresh();
  }

  /** Changes every body of the scene's kind or, if one could not be made or drawn, none. */
  set(values: Values): void {
    const bodies = this.world.bodies.filter(({ kind }) => kind === this.body.kind);
    const names = Object.keys({ ...values }) as 'cols'[];
    const changed = new Map<Body, Values>();
    try {
      for (const body of bodies as Body<'lattice'>[]) {
        const before = Object.fromEntries(names.map((name) => [name, body.get(name)]));
        body.set(values);
        changed.set(body, before);
        body.vertices.update();
      }
    } catch (error) {
      for (const [body, before] of changed) body.set(before);
      throw error;
    } finally {
      this.refresh();
    }
  }

  reset(): void {
    this.world.reset();
    this.#stage.restarted();
    this.refresh();
  }

  /** Catches up with a change of size, view or parameters. */
  refresh(): void {
    this.#stale = false;
    this.#fit();
    this.#stage.refresh();
    this.#host.report(this.stats);
    this.invalidate();
  }

  /** Resizing clears the canvas, so it waits for the frame that fills it again. */
  resized(): void {
    this.#stale = true;
    this.invalidate();
  }

  invalidate(): void {
    if (this.#visible && !this.signal.aborted) this.#request ||= requestAnimationFrame(this.#tick);
  }

  fail(error: unknown): void {
    if (!this.signal.aborted) this.#host.fail(error);
  }

  close(): void {
    if (this.signal.aborted) return;
    this.#ending.abort();
    cancelAnimationFrame(this.#request);
    this.renderer.domElement.remove();
    (this.#stage as Stage | undefined)?.dispose();
    this.viewer.free();
    this.world.dispose();
    void this.renderer.dispose().finally(() => this.#device?.destroy());
  }

  #raiseStage(): void {
    const { scene, parameters, linked } = this.#settings;
    this.#fit();
    this.#stage = new (stageOf(scene))(this, parameters[scene]);
    if (linked.has(scene)) checkWork(this.world, "the URL's settings", 'a URL');
    if (scene === 'own') checkWork(this.world, "the mesh's triangles", 'a file');
    linked.delete(scene);
    this.#stage.restarted();
    this.#stage.refresh();
  }

  #fit(): void {
    const { renderer, viewer } = this;
    const { clientWidth, clientHeight } = this.#host.container;
    // An element that is not displayed has no size, and keeps the one it had.
    const width = clientWidth || (viewer.width > 1 ? viewer.width : renderer.domElement.width);
    const height = clientHeight || (viewer.height > 1 ? viewer.height : renderer.domElement.height);
    const ratio = Math.min(devicePixelRatio, mostPixelRatio, 4096 / Math.max(width, height));
    if (width === viewer.width && height === viewer.height && ratio === renderer.getPixelRatio()) {
      return;
    }
    viewer.resize(width, height);
    renderer.setDrawingBufferSize(width, height, ratio);
  }

  readonly #tick = (time: number): void => {
    this.#request = 0;
    try {
      if (this.#stale) this.refresh();
      const start = performance.now();
      this.#advance(time);
      this.#stage.draw(this.#frame);
      // The GPU's share of a frame cannot be seen from here.
      this.#frame.work = this.#device ? 0 : (performance.now() - start) / 1000;
      if (this.#paused) return;
      this.#count(time);
      this.invalidate();
    } catch (error) {
      this.fail(error);
    }
  };

  #advance(time: number): void {
    const { viewer, world } = this;
    const frame = this.#frame;
    const resumed = Number.isNaN(this.#lastTime);
    if (resumed) Object.assign(this.#tally, { since: time, frames: -1 });
    frame.elapsed = resumed || this.#paused ? 0 : (time - this.#lastTime) / 1000;
    this.#lastTime = time;
    const lead = viewer.lead;
    const steps = viewer.advance(frame.elapsed, this.#solver / 1000);
    frame.advanced = Math.max(steps * viewer.step + lead - viewer.lead, 0);
    this.#steps += steps;
    if (steps === 0) return;

    if (!this.#device) {
      const start = performance.now();
      world.step(viewer.step, steps);
      this.#tally.solver += performance.now() - start;
      this.#tally.steps += steps;
    } else if (this.#timingDue) {
      this.#timeStep(steps);
    } else {
      world.step(viewer.step, steps);
    }
  }

  // Timing the GPU costs a readback, so one step is timed for each report.
  #timeStep(steps: number): void {
    this.#timingDue = false;
    this.world.timeStep(this.viewer.step, steps).then(
      (milliseconds) => {
        this.#tally.solver += milliseconds;
        this.#tally.steps += steps;
      },
      (error: unknown) => {
        this.fail(error);
      },
    );
  }

  #count(time: number): void {
    const tally = this.#tally;
    ++tally.frames;
    if (time - tally.since < reportInterval) return;
    this.#fps = (1000 * tally.frames) / (time - tally.since);
    if (tally.steps > 0) {
      this.#solver = tally.solver / tally.steps;
      this.#timingDue = true;
    }
    tally.since = time;
    tally.frames = tally.steps = tally.solver = 0;
    this.#host.report(this.stats);
  }
}
