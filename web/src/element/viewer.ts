import type { Box3, PerspectiveCamera } from 'three/webgpu';

import type { Body } from '../body.js';
import { checked, floats, takeValue, wasm, withWords } from '../wasm.js';
import type { World } from '../world.js';

/** The clock, camera and count controller of engine/viewer_exports.cpp. Pixels are CSS pixels. */
export class Viewer {
  readonly #address = checked(wasm.viewer_new());
  #shift = 0; // of the target to the right, as a share of the width
  width = 1;
  height = 1;
  /** The seconds to give `World.step`. */
  step = 0;
  /** The seconds by which the world is ahead of the display. */
  lead = 0;

  free(): void {
    wasm.viewer_free(this.#address);
  }

  resize(width: number, height: number): void {
    this.width = width;
    this.height = height;
    wasm.viewer_resize(this.#address, width, height);
  }

  /** How many steps to take, `elapsed` seconds after the last call. */
  advance(elapsed: number, stepCost: number): number {
    const steps = wasm.clock_advance(this.#address, elapsed, stepCost);
    this.step = this.#out(0);
    this.lead = this.#out(1);
    return steps;
  }

  /** How far back to draw cloth. A mesh collider cannot be drawn back, and would show through. */
  clothLead(world: World): number {
    return wasm.world_has_moving_mesh(world.address) ? 0 : this.lead;
  }

  frame(lattice: Body): void {
    checked(wasm.camera_frame(this.#address, lattice.world.address, lattice.id));
  }

  /** Sets `box` to where the world's bodies start, with room for them to move. */
  bounds(world: World, box: Box3): Box3 {
    checked(wasm.viewer_bounds(this.#address, world.address));
    box.min.fromArray(floats, this.#address >> 2);
    box.max.fromArray(floats, (this.#address >> 2) + 3);
    return box;
  }

  /** Frames what `bounds` gave last, clear of `covered` pixels at the right. */
  frameBounds(covered: number): void {
    this.#shift = -covered / 2 / this.width;
    wasm.camera_frame_bounds(this.#address, this.#shift);
  }

  orbit(x: number, y: number): void {
    wasm.camera_orbit(this.#address, x, y);
  }

  pan(x: number, y: number): void {
    wasm.camera_pan(this.#address, x, y);
  }

  zoom(notches: number): void {
    wasm.camera_zoom(this.#address, notches);
  }

  /** Makes `camera` see what the engine's camera sees, and gives the distance to its target. */
  aim(camera: PerspectiveCamera): number {
    wasm.camera_describe(this.#address);
    const distance = this.#out(6);
    camera.position.set(this.#out(0), this.#out(1), this.#out(2));
    camera.lookAt(this.#out(3), this.#out(4), this.#out(5));
    camera.fov = (this.#out(7) * 180) / Math.PI;
    camera.near = distance / 100;
    camera.far = distance * 1000;
    const { width, height } = this;
    camera.setViewOffset(width, height, -this.#shift * width, 0, width, height);
    return distance;
  }

  /** The node within `reach` of the pixel, or -1. */
  pick(positions: Float32Array, x: number, y: number, reach: number): number {
    return withWords(positions.length, (address) => {
      floats.set(positions, address >> 2);
      return wasm.camera_pick(this.#address, address, positions.length / 3, x, y, reach);
    });
  }

  /** Starts a ray through the pixel. It ends at the first collider that is no plane. */
  startRay(world: World, x: number, y: number): void {
    checked(wasm.camera_ray(this.#address, world.address, x, y));
  }

  /** The vertex where the ray meets the cloth, which then ends the ray; or -1. */
  cast({ world, id }: Body, positions: Float32Array): number {
    return withWords(positions.length, (address) => {
      floats.set(positions, address >> 2);
      return (
        checked(wasm.camera_cast(this.#address, world.address, id, address, positions.length)) - 1
      );
    });
  }

  /** Holds the node or vertex that was picked last under the pixel. */
  drag(body: Body, node: number, x: number, y: number): void {
    wasm.camera_drag(this.#address, x, y);
    body.grab(node, this.#out(0), this.#out(1), this.#out(2));
  }

  /** Starts steering a count, between 2,500 and `cap`. */
  startSteering(count: number, cap: number): void {
    wasm.quality_start(this.#address, count, cap);
  }

  /** Gives the particles the count that suits these seconds of frame and of work. */
  steer(particles: Body, frameTime: number, workTime: number): void {
    const count = checked(wasm.quality_observe(this.#address, frameTime, workTime));
    if (count === particles.count) return;
    checked(wasm.body_steer(particles.world.changing(), particles.id, count));
  }

  get tier(): string {
    wasm.quality_tier(this.#address);
    return takeValue() as string;
  }

  #out(index: number): number {
    return floats[(this.#address >> 2) + index] ?? 0;
  }
}

export function springCount(lattice: Body): number {
  checked(wasm.body_springs(lattice.world.address, lattice.id));
  return takeValue() as number;
}

/** The share of a trail's brightness that is left after `seconds`. */
export function trailFade(seconds: number): number {
  return wasm.trail_fade(seconds);
}
