// A body's state is a table of float32 with a row for each element: its position, then its
// velocity. 2D particles have the columns x, y, vx, vy; all else has x, y, z,
// vx, vy, vz. A cloth has a row for each vertex of its mesh, in order, and four more columns that
// can only be read: its smooth normal, and the largest strain of its edges (0.01 is 1% longer;
// negative is shorter).
//
// A pool of particles has a row for each place in it, and two more columns that can only be read:
// age and lifetime, in seconds. A particle is alive while age < lifetime. A dead one stays where it
// died, and a row that was never used is all zeros. A particle keeps its row for life.
#pragma once

#include <cstddef>
#include <cstdint>

namespace billow {

// A rectangle of the state table.
struct Slice {
  std::size_t first = 0;  // element
  std::size_t count = 0;  // elements
  int first_column = 0;
  int columns = 0;
};

// A buffer of a gpu::Device. Zero is no buffer.
using BufferId = std::uint32_t;

// Where a run of elements lies on the GPU, for drawing without readback. A body has one part until
// it outgrows a storage binding. A lattice's parts are whole rows, and their buffers also hold
// current copies of at least the two rows on either side, so that springs and normals can be drawn
// across the seams. A cloth is one part, and may share its buffers with others of its mesh.
struct DevicePart {
  std::size_t first = 0;   // the body's element at which the part starts
  std::size_t count = 0;   // elements
  std::size_t offset = 0;  // where that element is in the buffers, in elements
  BufferId head = 0;       // columns 0 to 3, as array<vec4f>
  BufferId tail = 0;       // columns 4 and 5, if there are any, as array<vec2f>
  BufferId surface = 0;    // a cloth's columns 6 to 9, as array<vec4f>
  BufferId life = 0;       // a pool's age and lifetime, as array<vec2f>

  bool operator==(const DevicePart&) const = default;
};

}  // namespace billow
