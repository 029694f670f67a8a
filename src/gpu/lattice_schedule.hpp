// How a lattice is spread over workgroups.
#pragma once

#include "billow/devices.hpp"

namespace billow::gpu {

// Either tiles (shaders/lattice_tiles.wgsl) or strips (shaders/lattice_strips.wgsl).
struct LatticeSchedule {
  int depth = 2;       // sweeps in a dispatch
  int width = 128;     // columns in a workgroup, halo included
  int tile_rows = 0;   // rows in a tile, halo included; 0 picks strips
  int stack = 1;       // rows of a tile that one invocation holds; it divides tile_rows
  int strip_rows = 0;  // rows that a strip stores; even
};

LatticeSchedule choose_schedule(const GpuInfo& gpu, int cols, int rows);

constexpr int divide_up(int amount, int size) {
  return (amount + size - 1) / size;
}

}  // namespace billow::gpu
