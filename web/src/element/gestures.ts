// Mouse and touch on a 3D stage: one pointer drags a body or orbits; two pan and zoom.
import type { Body } from '../body.js';
import type { StageContext } from './stage.js';

// How far from a node a press may land, in CSS px.
const mouseReach = 12;
const touchReach = 24;
// The distance that one notch of a wheel scrolls, in pixels, lines and pages.
const notchLengths = [100, 3, 1];
// A notch zooms by a tenth.
const notchesOfDoubling = Math.log(0.5) / Math.log(0.9);

export interface Grip {
  body: Body;
  node: number;
}

/**
 * Reads the positions, and gives a function that finds what lies at the pixel. That is called only
 * if the press still wants it. `reach` is how far from a node the press may land.
 */
export type Picker = (x: number, y: number, reach: number) => Promise<() => Grip | null>;

interface Touch {
  x: number;
  y: number;
  /** While `picking`, the nodes are on their way from the GPU. */
  role: 'picking' | 'drag' | 'orbit' | 'pan';
  grip: Grip | null;
}

export class Gestures {
  /** The user has placed the camera, so it is no longer fitted to the body. */
  movedCamera = false;
  readonly #context: StageContext;
  readonly #picker: Picker;
  readonly #touches = new Map<number, Touch>();

  constructor(context: StageContext, picker: Picker) {
    this.#context = context;
    this.#picker = picker;
    const canvas = context.renderer.domElement;
    const options = { signal: context.signal, passive: false };
    canvas.addEventListener('pointerdown', this.#press, options);
    canvas.addEventListener('pointermove', this.#move, options);
    canvas.addEventListener('pointerup', this.#lift, options);
    canvas.addEventListener('pointercancel', this.#lift, options);
    canvas.addEventListener('wheel', this.#wheel, options);
    canvas.addEventListener(
      'contextmenu',
      (event) => {
        event.preventDefault();
      },
      options,
    );
  }

  /** For when the body has been reset, or replaced by one of another size. */
  forget(): void {
    this.#touches.clear();
    this.movedCamera = false;
  }

  readonly #press = (event: PointerEvent): void => {
    this.#context.renderer.domElement.setPointerCapture(event.pointerId);
    for (const other of this.#touches.values()) this.#become(other, 'pan');
    const pans = this.#touches.size > 0 || event.button !== 0 || event.shiftKey;
    // A node moves only in a step, so a paused stage always orbits.
    const role = pans ? 'pan' : this.#context.paused ? 'orbit' : 'picking';
    const touch: Touch = { x: event.offsetX, y: event.offsetY, role, grip: null };
    this.#touches.set(event.pointerId, touch);
    if (role !== 'picking') return;
    this.#pick(event, touch).catch((error: unknown) => {
      this.#context.fail(error);
    });
  };

  async #pick({ pointerId, pointerType }: PointerEvent, touch: Touch): Promise<void> {
    const { x, y } = touch;
    const find = await this.#picker(x, y, pointerType === 'touch' ? touchReach : mouseReach);
    const { viewer, signal } = this.#context;
    if (signal.aborted || touch.role !== 'picking') return;
    touch.grip = find();
    if (!touch.grip) {
      touch.role = 'orbit';
      viewer.orbit(touch.x - x, touch.y - y);
      if (touch.x !== x || touch.y !== y) this.#cameraMoved();
    } else if (this.#touches.get(pointerId) === touch) {
      this.#become(touch, 'drag');
      this.#drag(touch, touch.x, touch.y);
    }
  }

  readonly #move = (event: PointerEvent): void => {
    const touch = this.#touches.get(event.pointerId);
    if (!touch) return;
    const { viewer } = this.#context;
    const { offsetX: x, offsetY: y } = event;
    if (touch.role === 'drag') {
      this.#drag(touch, x, y);
    } else if (touch.role === 'orbit') {
      viewer.orbit(x - touch.x, y - touch.y);
      this.#cameraMoved();
    } else if (touch.role === 'pan') {
      const share = 1 / this.#touches.size;
      viewer.pan((x - touch.x) * share, (y - touch.y) * share);
      for (const other of this.#touches.values()) {
        const before = Math.hypot(touch.x - other.x, touch.y - other.y);
        const after = Math.hypot(x - other.x, y - other.y);
        if (before > 0 && after > 0) viewer.zoom(Math.log2(after / before) * notchesOfDoubling);
      }
      this.#cameraMoved();
    }
    touch.x = x;
    touch.y = y;
  };

  readonly #lift = ({ pointerId }: PointerEvent): void => {
    const touch = this.#touches.get(pointerId);
    if (touch?.role === 'drag') this.#become(touch, 'orbit');
    this.#touches.delete(pointerId);
  };

  readonly #wheel = (event: WheelEvent): void => {
    event.preventDefault();
    this.#context.viewer.zoom(-event.deltaY / (notchLengths[event.deltaMode] ?? 1));
    this.#cameraMoved();
  };

  // A body can be made smaller in the middle of a drag.
  #drag({ grip }: Touch, x: number, y: number): void {
    if (grip && grip.node < grip.body.count) this.#context.viewer.drag(grip.body, grip.node, x, y);
  }

  #become(touch: Touch, role: Touch['role']): void {
    const grip = touch.role === 'drag' ? touch.grip : null;
    if (grip && grip.node < grip.body.count) grip.body.release(grip.node);
    touch.role = role;
    this.#context.renderer.domElement.classList.toggle('dragging', role === 'drag');
  }

  #cameraMoved(): void {
    this.movedCamera = true;
    this.#context.invalidate();
  }
}
