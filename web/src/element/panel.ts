// The panel, made from the engine's table of parameters. It holds no values of its own.
import GUI, { type Controller } from 'lil-gui';

import type { Body } from '../body.js';
import { kinds, spatialParticles } from '../generated/tables.js';
import type { ParameterInfo, Value } from '../parameters.js';
import { readRows } from './npy.js';
import { formatValue, parseValue } from './settings.js';

const sliderSteps = 1000;
const wearingKeys = ['worn_by', 'joint', 'max_distance', 'distance_weights', 'backstop'];

const fieldKeys =
  /^(count|max_count|box|gravity|pointer|repulsion_.*|max_speed|damping|seed|start)$/;
const keysBeyondPools =
  /^(dimensions|count|max_count|repulsion_.*|max_speed|damping|start|name|max_hits)$/;

/** The parameters that the body's panel has rows for. */
function shownParameters(body: Body): readonly ParameterInfo[] {
  const { parameters } = kinds[body.kind];
  if (body.kind !== 'particles') return parameters;
  return body.isPool
    ? spatialParticles.parameters.filter(({ name }) => !keysBeyondPools.test(name))
    : parameters.filter(({ name }) => fieldKeys.test(name));
}

export interface PanelHost {
  /** Applies a value, or shows why it was refused. */
  change(name: string, value: Value): void;
  complain(error: unknown): void;
}

/** Maps a slider's travel, from 0 to 1, onto a parameter's panel range. */
function scaleOf({ panel: [low, high], logarithmic, type }: ParameterInfo) {
  // A logarithmic range that starts at zero is shifted to span three decades.
  const shift = low > 0 ? 0 : (high - low) / 1000 - low;
  const warp = (value: number) => (logarithmic ? Math.log(Math.max(value, low) + shift) : value);
  const unwarp = (warped: number) => (logarithmic ? Math.exp(warped) - shift : warped);
  const whole = type === 'integer' || type === 'integers' || type === 'count';
  const decimals = whole ? 0 : Math.max(Math.ceil(2 - Math.log10(high - low)), 0) + 1;
  return {
    steps: whole && !logarithmic ? high - low : sliderSteps,
    travelOf: (value: number) => (warp(value) - warp(low)) / (warp(high) - warp(low)),
    valueAt(travel: number) {
      const value = unwarp(warp(low) + travel * (warp(high) - warp(low)));
      if (travel === 0 || travel === 1) return travel === 0 ? low : high;
      const rounded = Number(value.toPrecision(3));
      return logarithmic && low > 0 && !whole ? rounded : Number(rounded.toFixed(decimals));
    },
  };
}

export class Panel {
  readonly #gui: GUI;
  readonly #body: Body;
  readonly #host: PanelHost;
  readonly #updates: (() => void)[] = [];

  constructor(container: HTMLElement, body: Body, host: PanelHost) {
    // lil-gui's own styles would go into the page, where a shadow root cannot see them.
    this.#gui = new GUI({ container, injectStyles: false });
    this.#body = body;
    this.#host = host;
    for (const parameter of shownParameters(body)) this.#addRows(parameter);
    this.update();
  }

  /** Shows the body's values. */
  update(): void {
    for (const update of this.#updates) update();
  }

  destroy(): void {
    this.#gui.destroy();
  }

  #addRows(parameter: ParameterInfo): void {
    const { name, type, choices, optional } = parameter;
    const get = () => (this.#body as Body<'lattice'>).get(name as 'cols') as Value;
    const set = (value: Value) => {
      this.#host.change(name, value);
    };

    // A mesh comes from a script, and not from the panel.
    if (type === 'mesh') return;
    if (name.startsWith('sheet_') && (this.#body as Body<'cloth'>).get('mesh')) return;
    // These would only be clutter for cloth that nobody wears.
    const bare = () => (this.#body as Body<'cloth'>).get('worn_by') === '';
    if (wearingKeys.includes(name) && bare()) return;
    if (type === 'flag') {
      this.#add(parameter, name, get).onChange(set);
    } else if (type === 'text') {
      this.#add(parameter, name, get).onFinishChange(set);
    } else if (type === 'array') {
      this.#addFile(parameter, get, set);
    } else if (type === 'choice') {
      this.#add(parameter, name, get, [...choices]).onChange(set);
    } else if (type === 'pins') {
      const listed = () => typeof get() !== 'string';
      if (choices.length > 0) {
        this.#add(parameter, name, () => (listed() ? 'list' : get()), [
          ...choices,
          'list',
        ]).onChange((word: string) => {
          set(word === 'list' ? [0] : word);
        });
      }
      const label = choices.length > 0 ? 'nodes' : name;
      const list = this.#add(parameter, label, () => formatValue(get()).replace(/[[\]]/g, ''));
      list.onFinishChange((text: string) => {
        set(parseValue(`[${text}]`));
      });
      this.#updates.push(() => list.show(listed()));
    } else if (type === 'numbers' || type === 'integers') {
      // Those without a slider follow the canvas and the pointer, or lay the scene out.
      if (parameter.panel[0] === parameter.panel[1]) return;
      const axes = name.endsWith('color') ? 'rgb' : 'xyz';
      if (get() === null) return;
      for (let axis = 0; axis < parameter.columns; ++axis) {
        const list = () => (get() ?? []) as number[];
        this.#addNumber(
          parameter,
          `${name} ${axes.charAt(axis)}`,
          () => list()[axis] ?? 0,
          (value) => {
            set(typeof value === 'number' ? list().with(axis, value) : value);
          },
        );
      }
    } else if (type === 'count') {
      this.#add(parameter, `auto ${name}`, () => get() === 'auto').onChange((on: boolean) => {
        set(on ? 'auto' : this.#body.count);
      });
      this.#addNumber(parameter, name, get, set);
    } else if (optional) {
      this.#add(parameter, name, () => get() !== null).onChange((on: boolean) => {
        set(on ? parameter.switched_on : null);
      });
      this.#addNumber(parameter, `${name} at`, get, set);
    } else {
      this.#addNumber(parameter, name, get, set);
    }
  }

  /** A row that shows what `read` gives: a text field, a switch, or a menu of `choices`. */
  #add(
    { help, unit }: ParameterInfo,
    label: string,
    read: () => unknown,
    choices?: string[],
  ): Controller {
    const shown = { value: read() as string };
    const row = this.#gui.add(shown, 'value', choices).name(label.replaceAll('_', ' '));
    row.domElement.title = unit ? `${help} (${unit})` : help;
    this.#updates.push(() => {
      shown.value = read() as string;
      row.updateDisplay();
    });
    return row;
  }

  // The field takes all that the engine accepts, while the slider spans the usual values. It is the
  // browser's own, because lil-gui's has neither a logarithmic scale nor keys.
  #addNumber(
    parameter: ParameterInfo,
    label: string,
    get: () => Value,
    set: (value: Value) => void,
  ): void {
    const row = this.#add(parameter, label, () => formatValue(get()));
    row.onFinishChange((text: string) => {
      set(parseValue(text));
    });
    this.#updates.push(() => row.show(typeof get() === 'number' || Array.isArray(get())));
    if (parameter.panel[0] === parameter.panel[1]) return;

    const scale = scaleOf(parameter);
    const slider = Object.assign(document.createElement('input'), {
      type: 'range',
      max: String(scale.steps),
      ariaLabel: `${label.replaceAll('_', ' ')} slider`,
    });
    const chosen = () => scale.valueAt(slider.valueAsNumber / scale.steps);
    const paint = () => {
      slider.style.setProperty('--travel', `${(100 * slider.valueAsNumber) / scale.steps}%`);
      slider.ariaValueText = formatValue(get());
    };
    // What remakes or resizes the body waits until the slider is let go.
    const costly = parameter.restarts || parameter.type === 'count';
    slider.addEventListener(costly ? 'change' : 'input', () => {
      set(chosen());
    });
    slider.addEventListener('input', () => {
      if (costly) row.setValue(String(chosen()));
      paint();
    });
    this.#updates.push(() => {
      const value = get();
      // Left alone when it already gives this value, or a key could never move it past a rounding.
      if (typeof value === 'number' && value !== chosen()) {
        slider.valueAsNumber = scale.travelOf(value) * scale.steps;
      }
      paint();
    });
    row.$widget.prepend(slider);
  }

  #addFile(parameter: ParameterInfo, get: () => Value, set: (value: Value) => void): void {
    const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.npy' });
    input.addEventListener('change', () => {
      const file = input.files?.[0];
      input.value = '';
      if (!file) return;
      readRows(file, parameter).then(set, (error: unknown) => {
        this.#host.complain(error);
      });
    });
    const press = () => {
      if (get() === null) input.click();
      else set(null);
    };
    const label = parameter.name.replaceAll('_', ' ');
    const row = this.#add(parameter, label, () => press);
    this.#updates.push(() =>
      row.name(get() === null ? `Load ${label} from .npy` : `Clear ${label}`),
    );
  }
}
