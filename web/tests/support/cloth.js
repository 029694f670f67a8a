// Runs in Node and in a page, so each function uses nothing from outside itself.

/** How much a strip that hangs from its top row lengthens, over ρgL²/2K. */
export async function hangStrip({ backend, device = globalThis.testDevice }) {
  const world = await (await import('billow-physics')).createWorld({ backend, device });
  const [density, stretch, across, down] = [0.2, 100, 3, 13];
  const strip = world.add('cloth', {
    sheet_size: [0.15, 1],
    sheet_vertices: [across, down],
    rotate: [90, 0, 0],
    pins: [0, 1, 2],
    density,
    stretch,
    damping: 10,
    air: 0,
    // Its idle dispatches would take a software adapter ten times as long as the rest.
    self_collision: backend === 'cpu',
  });
  world.step(1 / 60, 70);
  const [, end] = await strip.positions({ first: across * down - 2, count: 1 });
  world.dispose();
  return (-end - 0.5) / ((density * 9.81) / (2 * stretch));
}

/** The last of four cloths of one mesh, which share buffers on the GPU, with a ball, wind and a grab. */
export async function playShared(backend) {
  const { createWorld } = await import('billow-physics');
  const world = await createWorld({ backend, device: globalThis.testDevice });
  const sheet = { sheet_size: [0.5, 0.5], sheet_vertices: [9, 9], pins: [0, 8], fabric: 'denim' };
  const cloths = [0, 1, 2, 3].map((x) =>
    world.add('cloth', { ...sheet, translate: [3 - x, 0, 0], wind: [1, 0, 0], substeps: 8 }),
  );
  const last = cloths.at(-1);
  world.add('collider', { shape: 'sphere', center: [0, -0.2, 0], radius: 0.15 });
  last.grab(80, 0.25, 0.05, 0.2);
  world.step(1 / 60, 12);

  // What a renderer would be given.
  last.vertices.update();
  const streams = [];
  for (const stream of [0, 1]) {
    const buffer = last.vertices.buffer(stream);
    const keep = (numbers) => streams.push([...new Float32Array(numbers)]);
    if (buffer) await world.link.read(buffer, 0, buffer.size, keep);
    else keep(last.vertices.array(stream));
  }
  const read = await Promise.all([last.positions(), last.normals(), last.strains()]);
  world.dispose();
  return [...read.map((numbers) => [...numbers]), ...streams];
}
