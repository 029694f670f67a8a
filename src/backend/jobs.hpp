// Uniforms that tell GPU schedules what to work on. The shader generator prints their WGSL twins.
#pragma once

#include <cstdint>

#include "physics/types.hpp"

namespace billow::backend {

struct ParticleJob {
  std::uint32_t steps;
  BILLOW_FIELDS(ParticleJob, steps)
};

// The rows of a lattice that one pair of buffers holds.
struct LatticeBand {
  std::int32_t cols, rows;                // of the whole lattice
  std::int32_t stored_begin, stored_end;  // rows in the buffers
  std::int32_t begin, end;                // rows to compute; the others belong to neighbours
  std::int32_t strip_rows;                // rows that one workgroup of the strip schedule computes
  BILLOW_FIELDS(LatticeBand, cols, rows, stored_begin, stored_end, begin, end, strip_rows)
};

}  // namespace billow::backend
