/**
 * Case E4, for Node or page.evaluate: makes and frees 10,000 bodies of particles and 1,000 lattices,
 * and gives the state of the engine's heap and the GPU's buffers before and after.
 */
export async function churn({ dist, backend }) {
  const { createWorld } = await import(`${dist}/index.js`);
  const { withWords } = await import(`${dist}/wasm.js`);
  const world = await createWorld({ backend });
  const cycle = async (lattices) => {
    for (let i = 0; i < lattices; ++i) {
      for (let j = 0; j < 10; ++j) world.add('particles', { count: 50 + j }).remove();
      const lattice = world.add('lattice', { cols: 8, rows: 8, pins: [0, i % 64], substeps: 2 });
      if (i % 20 === 0) {
        world.step(1 / 60);
        lattice.vertices.update();
        await lattice.positions();
      }
      lattice.remove();
    }
    await world.finish();
    // A block larger than any gap lands at the end of the heap.
    return {
      heapEnd: withWords(1 << 20, (address) => address),
      buffers: globalThis.spy?.buffers.size,
    };
  };
  const states = { before: await cycle(20), after: await cycle(1000) };
  world.dispose();
  return states;
}
