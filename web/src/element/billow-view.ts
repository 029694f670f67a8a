// The <billow-view> element: it starts, stops and restarts sessions as the page changes.
import type { Body, BodyOptions, Kind } from '../body.js';
import { BillowError, oneOf } from '../error.js';
import { Chrome } from './chrome.js';
import { readModel, withRole, type Model } from './model.js';
import { Panel } from './panel.js';
import { Session } from './session.js';
import {
  clearQuery,
  readAttributes,
  readQuery,
  writeQuery,
  type Settings,
  type Values,
} from './settings.js';
import type { Stats } from './stats.js';

export type { Stats };

// Losses of the device that are closer together than this count as one run of trouble.
const troubleTime = 60_000; // ms
const lossesUntilCpu = 2;
const lossesUntilFailure = 4;
// Browsers refuse a page that rewrites its URL at the rate of a slider.
const shareDelay = 300; // ms

// Lets the module be imported where there is no DOM, as in rendering on a server.
const Base = (globalThis as Partial<typeof globalThis>).HTMLElement ?? Object;

export class BillowView extends (Base as typeof HTMLElement) {
  static readonly observedAttributes = [
    'scene',
    'settings',
    'backend',
    'surface',
    'strain',
    'paused',
    'source',
  ];

  readonly #chrome = new Chrome(this, {
    show: (scene) => {
      this.#restart(this.#settings && { ...this.#settings, scene });
    },
    togglePause: () => {
      this.paused = !this.paused;
    },
    toggleSurface: () => {
      this.#switchView('surface', !this.#settings?.surface);
    },
    toggleStrain: () => {
      this.#switchView('strain', !this.#settings?.strain);
    },
    reset: () => {
      this.reset();
    },
    useDefaults: () => {
      this.#editQuery(clearQuery);
      this.#restart();
    },
    open: (files) => {
      // The failure has been shown.
      this.open(files).catch(() => undefined);
    },
    cast: (role) => {
      try {
        if (this.#settings?.model) this.#showModel(withRole(this.#settings.model, role));
      } catch (error) {
        this.#complain(error);
      }
    },
  });
  #settings: Settings | undefined;
  #session: Session | undefined;
  #panel: Panel | undefined;
  #connection: AbortController | undefined;
  #starting: Promise<void> | undefined;
  #attempt = 0; // the start that is wanted; earlier ones give way
  #opening = 0; // the same for files
  #onScreen = false;
  #losses: number[] = []; // when they happened
  #shareTimer = 0;

  /** Resolves once the scene runs, and rejects with the error that the element shows. */
  get ready(): Promise<void> {
    const starting = this.#starting;
    if (!starting) {
      return Promise.reject(new BillowError('bad_input', 'the element is not in a document'));
    }
    return starting.then(() => (this.#starting === starting ? undefined : this.ready));
  }

  /** The body that is shown, or the first cloth. A new scene, or a lost device, replaces it. */
  get body(): Body | null {
    return this.#session?.body ?? null;
  }

  /** What the readout shows. */
  get stats(): Stats | null {
    return this.#session?.stats ?? null;
  }

  get paused(): boolean {
    return this.hasAttribute('paused');
  }

  set paused(paused: boolean) {
    this.toggleAttribute('paused', paused);
  }

  /** Changes parameters as the panel does. A bad one throws, is shown, and changes nothing. */
  set(parameters: BodyOptions<Kind>): void {
    const session = this.#session;
    const settings = this.#settings;
    if (!session || !settings) throw new BillowError('bad_input', 'await ready before calling set');
    try {
      session.set(parameters as Values);
      Object.assign(settings.parameters[settings.scene], structuredClone(parameters));
      this.#chrome.notify('');
      this.#share();
    } catch (error) {
      this.#complain(error);
      throw error;
    } finally {
      this.#panel?.update();
    }
  }

  /**
   * Shows a mesh file as cloth or as a body to drape on. Without `role`, an open mesh with no skin is cloth. A bad
   * file rejects, is shown, and leaves the scene running.
   */
  async open(files: Iterable<File>, role?: 'cloth' | 'body'): Promise<void> {
    const opening = ++this.#opening;
    try {
      if (role !== undefined) oneOf('role', ['cloth', 'body'], role);
      const model = await readModel([...files]);
      if (opening !== this.#opening) return;
      this.#showModel(withRole(model, role ?? model.role));
    } catch (error) {
      if (opening === this.#opening) this.#complain(error);
      throw error;
    }
    await this.ready;
  }

  /** Returns the scene to its start. */
  reset(): void {
    this.#session?.reset();
  }

  connectedCallback(): void {
    const { signal } = (this.#connection = new AbortController());
    const sizes = new ResizeObserver(() => this.#session?.resized());
    const crossings = new IntersectionObserver((entries) => {
      this.#onScreen = entries.at(-1)?.isIntersecting ?? false;
      this.#updateActivity();
    });
    sizes.observe(this.#chrome.stage);
    sizes.observe(this.#chrome.panel);
    crossings.observe(this);
    signal.addEventListener('abort', () => {
      sizes.disconnect();
      crossings.disconnect();
    });
    document.addEventListener(
      'visibilitychange',
      () => {
        this.#updateActivity();
      },
      { signal },
    );

    const calm = matchMedia('(prefers-reduced-motion: reduce)');
    const respectCalm = () => {
      if (calm.matches) this.paused = true;
    };
    calm.addEventListener('change', respectCalm, { signal });
    respectCalm();
    this.#restart();
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#connection = this.#starting = this.#settings = undefined;
    this.#onScreen = false;
    this.#stop();
    this.#chrome.notify('');
    clearTimeout(this.#shareTimer);
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === 'source') this.#chrome.showSource(value);
    else if (!this.#connection || value === before) return;
    else if (name === 'paused') this.#updateActivity();
    else if (name === 'surface' || name === 'strain') this.#switchView(name, value !== null);
    else this.#restart();
  }

  #showModel(model: Model): void {
    const settings = this.#settings;
    if (!settings) throw new BillowError('bad_input', 'await ready before calling open');
    // Pins and the like were for another mesh.
    settings.parameters.own = Object.create(null) as Values;
    this.#chrome.notify('');
    this.#restart({ ...settings, scene: 'own', model });
  }

  #stop(): void {
    ++this.#attempt;
    this.#panel?.destroy();
    this.#session?.close();
    this.#panel = this.#session = undefined;
  }

  /** Without `settings` they are read afresh from the attributes and the URL. */
  #restart(settings?: Settings): void {
    this.#stop();
    this.#starting = this.#start(this.#attempt, settings);
    // The failure is shown and sent as an event, so it need not be awaited.
    this.#starting.catch(() => undefined);
  }

  async #start(attempt: number, given?: Settings): Promise<void> {
    try {
      // Lets a script finish setting attributes, and add its listeners.
      await Promise.resolve();
      if (attempt !== this.#attempt) return;
      const settings = (this.#settings = given ?? this.#readSettings());
      this.#chrome.showModel(settings.scene === 'own' ? settings.model : undefined);
      const session = await Session.open(settings, {
        container: this.#chrome.stage,
        covered: () => this.#chrome.covered,
        report: (stats) => {
          this.#chrome.showStats(stats);
        },
        fail: (error) => {
          if (attempt === this.#attempt) this.#recover(error);
        },
      });
      if (attempt !== this.#attempt) {
        session.close();
        return;
      }
      this.#session = session;
      this.#chrome.showScene(settings.scene, session.renderer.domElement);
      this.#panel = new Panel(this.#chrome.panel, session.body, {
        change: (name, value) => {
          try {
            this.set({ [name]: value });
          } catch {
            // It has been shown.
          }
        },
        complain: (error) => {
          this.#complain(error);
        },
      });
      this.#updateActivity();
      this.#withSession(() => {
        session.refresh();
      });
      if (given) this.#share();
      this.dispatchEvent(new Event('ready'));
    } catch (error) {
      if (attempt !== this.#attempt) return;
      this.#fail(error);
      throw error;
    }
  }

  #readSettings(): Settings {
    this.#settings = undefined;
    // Kept even if the URL is bad, so that the scene buttons still lead somewhere.
    const settings = (this.#settings = readAttributes(this));
    if (this.hasAttribute('share')) readQuery(settings, new URLSearchParams(location.search));
    return settings;
  }

  #withSession(use: (session: Session) => void): void {
    try {
      if (this.#session) use(this.#session);
    } catch (error) {
      this.#recover(error);
    }
  }

  #updateActivity(): void {
    this.#chrome.showSwitches(this.paused, this.#settings);
    this.#withSession((session) => {
      session.setActivity(this.#onScreen && !document.hidden, this.paused);
    });
  }

  #switchView(view: 'surface' | 'strain', on: boolean): void {
    if (!this.#settings) return;
    this.#settings[view] = on;
    this.#withSession((session) => {
      session.refresh();
    });
    this.#updateActivity();
    this.#share();
  }

  // The state was on the device, so the scene starts again, with the settings as they are now.
  #recover(error: unknown): void {
    const settings = this.#settings;
    const lost = error instanceof BillowError && error.kind === 'device';
    const now = performance.now();
    if (lost) this.#losses = [...this.#losses.filter((time) => now - time < troubleTime), now];
    if (!lost || !settings || this.#losses.length >= lossesUntilFailure) {
      this.#stop();
      this.#fail(error);
      return;
    }
    const backend = this.#losses.length >= lossesUntilCpu ? 'cpu' : settings.backend;
    this.#restart({ ...settings, backend: backend === 'gpu' ? 'auto' : backend });
    this.ready.then(
      () => {
        const where = this.body?.world.device ? 'a new device' : 'the CPU';
        this.#chrome.notify(
          `The scene has started again on ${where}, because ${error.message.split('\n', 1).join()}`,
        );
      },
      () => undefined,
    );
  }

  #complain(error: unknown): void {
    this.#chrome.notify((error as Error).message);
  }

  #fail(error: unknown): void {
    const { message } = error as Error;
    const badSettings = error instanceof BillowError && !error.kind.endsWith('device');
    this.#chrome.showFailure(message, badSettings && this.hasAttribute('share'));
    this.dispatchEvent(new ErrorEvent('error', { error, message }));
  }

  #share(): void {
    const settings = this.#settings;
    if (!settings || !this.hasAttribute('share')) return;
    const base = readAttributes(this);
    clearTimeout(this.#shareTimer);
    this.#shareTimer = setTimeout(() => {
      this.#editQuery((query) => {
        writeQuery(query, settings, base);
      });
    }, shareDelay);
  }

  #editQuery(edit: (query: URLSearchParams) => void): void {
    const url = new URL(location.href);
    edit(url.searchParams);
    history.replaceState(history.state, '', url);
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'billow-view': BillowView;
  }
}

if ('customElements' in globalThis && !customElements.get('billow-view')) {
  customElements.define('billow-view', BillowView);
}
