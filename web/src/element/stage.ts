import type { WebGPURenderer } from 'three/webgpu';

import type { Body } from '../body.js';
import type { World } from '../world.js';
import type { Model } from './model.js';
import type { SceneName } from './scenes.js';
import type { Values } from './settings.js';
import type { Viewer } from './viewer.js';

/** What a session lends its stage. */
export interface StageContext {
  readonly world: World;
  readonly renderer: WebGPURenderer;
  readonly viewer: Viewer;
  /** Aborts when the session ends. */
  readonly signal: AbortSignal;
  readonly paused: boolean;
  readonly scene: SceneName;
  /** The visitor's mesh, for the scene "own". */
  readonly model: Model | undefined;
  readonly surface: boolean;
  readonly strain: boolean;
  /** The CSS px at the right that the panel hides. */
  readonly covered: number;
  /** Asks for a frame, even while paused. */
  invalidate(): void;
  fail(error: unknown): void;
}

/** In seconds. One object serves every frame. */
export interface Frame {
  /** Since the frame before; zero for the first, and while paused. */
  elapsed: number;
  /** How far the picture has moved on in simulated time. */
  advanced: number;
  /** How long the frame before kept the processor busy; zero where that is not known. */
  work: number;
}

/** How one kind of body is drawn and touched. */
export interface Stage {
  /** The first, where there are several of its kind. */
  readonly body: Body;
  /** Called at the start, and after each change of parameters, view or size. */
  refresh(): void;
  /** The body is at its start, for the first time or again. */
  restarted(): void;
  draw(frame: Frame): void;
  /** Counts for the readout, by label. */
  figures(): Record<string, number | string>;
  /** Frees what the renderer's own disposal does not. */
  dispose(): void;
}

export interface StageType {
  new (context: StageContext, parameters: Values): Stage;
  /** It needs a depth buffer and multisampling. */
  readonly solid: boolean;
  /** How to touch it. */
  readonly hint: string;
}
