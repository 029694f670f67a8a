/** The readout's figures, measured from the running engine. */
export interface Stats {
  backend: 'WebGPU' | 'WebAssembly';
  device: string;
  /** Frames drawn a second; zero while nothing moves. */
  fps: number;
  /** Milliseconds a step; zero until one has been timed. */
  solver: number;
  /** Steps since the scene was started. */
  steps: number;
  /** Nodes and springs, or particles and, for the count "auto", the quality tier. */
  figures: Record<string, number | string>;
}
