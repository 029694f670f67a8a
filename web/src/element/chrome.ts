// The element's shadow tree: buttons, readout and messages. All text is set as text.
import { look } from '../generated/tables.js';
import chromeStyle from './chrome.css';
import markup from './chrome.html';
import type { Model, Role } from './model.js';
import panelStyle from './panel.css';
import { kindOf, sceneNames, type SceneName } from './scenes.js';
import { stageOf } from './session.js';
import type { Settings } from './settings.js';
import type { Stats } from './stats.js';

const noticeTime = 10_000; // ms
// Narrower than this, in CSS px, an open panel would cover the body.
const widthForPanel = 1100;
const roles = ['cloth', 'body'] as const;

export interface Actions {
  show(scene: SceneName): void;
  togglePause(): void;
  toggleSurface(): void;
  toggleStrain(): void;
  reset(): void;
  useDefaults(): void;
  open(files: File[]): void;
  cast(role: Role): void;
}

function withText(tag: string, text: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export class Chrome {
  readonly stage: HTMLElement;
  readonly panel: HTMLElement;
  readonly #root: ShadowRoot;
  #panelPlaced = false;
  #noticeTimer = 0;

  constructor(host: HTMLElement, actions: Actions) {
    const root = (this.#root = host.attachShadow({ mode: 'open' }));
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(chromeStyle + panelStyle);
    root.adoptedStyleSheets = [sheet];
    root.innerHTML = markup;
    this.stage = this.#part('stage');
    this.panel = this.#part('panel');

    for (const scene of sceneNames) {
      const button = this.#part('scenes').appendChild(withText('button', scene));
      button.onclick = () => {
        actions.show(scene);
      };
    }
    this.#part('pause').onclick = () => {
      actions.togglePause();
    };
    this.#part('surface').onclick = () => {
      actions.toggleSurface();
    };
    this.#part('strain').onclick = () => {
      actions.toggleStrain();
    };
    this.#part('reset').onclick = () => {
      actions.reset();
    };
    this.#part('defaults').onclick = () => {
      actions.useDefaults();
    };
    this.#part('settings').onclick = () => {
      this.#openPanel(Boolean(this.panel.hidden));
    };
    this.#part('fullscreen').hidden = !document.fullscreenEnabled;
    this.#part('fullscreen').onclick = () => {
      void (host.matches(':fullscreen') ? document.exitFullscreen() : host.requestFullscreen());
    };
    this.stage.onpointerdown = () => {
      this.stage.classList.add('touched');
    };
    for (const role of roles) {
      this.#part(`as-${role}`).onclick = () => {
        actions.cast(role);
      };
    }
    this.#takeFiles(host, actions);
    this.showSource(null);
    this.#paintLegend();
  }

  /** The CSS px at the stage's right that the panel hides, if that leaves the larger part. */
  get covered(): number {
    const covered = this.stage.clientWidth - this.panel.offsetLeft;
    return this.panel.offsetWidth > 0 && covered < this.panel.offsetLeft ? covered : 0;
  }

  showScene(scene: SceneName, canvas: HTMLCanvasElement): void {
    const { solid, hint } = stageOf(scene);
    for (const button of this.#part('scenes').children) {
      button.ariaPressed = String(button.textContent === scene);
      if (button.textContent !== scene) continue;
      // Not scrollIntoView, which would move the page too.
      const [own, list] = [button, this.#part('scenes')].map((each) =>
        each.getBoundingClientRect(),
      ) as [DOMRect, DOMRect];
      this.#part('scenes').scrollBy(
        Math.max(own.right - list.right, 0) + Math.min(own.left - list.left, 0),
        0,
      );
    }
    this.stage.replaceChildren(canvas);
    this.stage.className = solid ? 'solid' : '';
    this.stage.ariaLabel = `Simulation: ${scene}. ${hint}`;
    this.#part('hint').textContent = hint;
    this.#part('surface').hidden = scene !== 'lattice';
    this.#part('strain').hidden = kindOf(scene) !== 'cloth';
    this.#part('failure').hidden = true;
    this.panel.style.visibility = '';
    if (!this.#panelPlaced) this.#openPanel(this.stage.clientWidth >= widthForPanel);
  }

  showSwitches(paused: boolean, settings: Settings | undefined): void {
    const { scene = 'lattice', surface = false, strain = false } = settings ?? {};
    this.#part('pause').ariaPressed = String(paused);
    this.#part('pause').title = paused ? 'Play' : 'Pause';
    this.#part('surface').ariaPressed = String(surface);
    this.#part('strain').ariaPressed = String(strain);
    this.#part('legend').hidden = !strain || kindOf(scene) !== 'cloth';
  }

  /** The visitor's mesh, while it is shown. */
  showModel(model: Model | undefined): void {
    this.#part('model').hidden = !model;
    this.#part('model-name').textContent = model?.name ?? '';
    for (const role of roles) this.#part(`as-${role}`).ariaPressed = String(role === model?.role);
  }

  showSource(address: string | null): void {
    this.#part('source').hidden = !address;
    if (address) this.#part('source').setAttribute('href', address);
  }

  showStats({ backend, device, fps, solver, figures }: Stats): void {
    this.#part('readout').hidden = false;
    this.#part('backend').textContent = backend;
    this.#part('device').textContent = device;
    const rows = {
      fps: fps > 0 ? fps.toFixed(fps < 10 ? 1 : 0) : '–',
      'solver ms': solver > 0 ? solver.toFixed(solver < 10 ? 2 : 0) : '–',
      ...figures,
    };
    this.#part('figures').replaceChildren(
      ...Object.entries(rows).flatMap(([label, value]: [string, number | string]) => [
        withText('dt', label),
        withText('dd', value.toLocaleString('en')),
      ]),
    );
  }

  /** Shows a passing message, or with an empty one hides it. */
  notify(text: string): void {
    const notice = this.#part('notice');
    notice.hidden = text === '';
    notice.textContent = text;
    clearTimeout(this.#noticeTimer);
    if (text) this.#noticeTimer = setTimeout(() => (notice.hidden = true), noticeTime);
  }

  /** Shows why nothing runs. */
  showFailure(text: string, offerDefaults: boolean): void {
    const failure = this.#part('failure');
    failure.hidden = false;
    failure.firstElementChild?.replaceChildren(text);
    this.#part('defaults').hidden = !offerDefaults;
    this.#part('readout').hidden = true;
    this.#part('hint').textContent = '';
    this.panel.style.visibility = 'hidden';
  }

  #takeFiles(host: HTMLElement, actions: Actions): void {
    const input = this.#part('files') as HTMLInputElement;
    this.#part('open').onclick = () => {
      input.click();
    };
    input.onchange = () => {
      const files = [...(input.files ?? [])];
      input.value = '';
      if (files.length > 0) actions.open(files);
    };
    const follow = (event: DragEvent) => {
      const { type, dataTransfer } = event;
      if (host.hasAttribute('bare') || !dataTransfer?.types.includes('Files')) return;
      // Or the browser would leave the page to show the file.
      event.preventDefault();
      this.#part('drop').hidden = type !== 'dragover';
      if (type === 'drop') actions.open([...dataTransfer.files]);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      host.addEventListener(type, follow);
    }
  }

  #paintLegend(): void {
    const { cloth_least_strain: least, cloth_full_strain: full, cloth_heat: heat } = look;
    const legend = this.#part('legend');
    const colours = heat.map((colour) => `color(srgb ${colour.join(' ')})`);
    legend.style.setProperty('--heat', colours.join());
    for (const strain of [least, Math.sqrt(least * full), full]) {
      legend.append(withText('span', `${(100 * strain).toPrecision(1)}%`));
    }
  }

  #openPanel(open: boolean): void {
    this.#panelPlaced = true;
    this.panel.hidden = !open;
    this.#part('settings').ariaExpanded = String(open);
  }

  #part(id: string): HTMLElement {
    return this.#root.getElementById(id) as HTMLElement;
  }
}
