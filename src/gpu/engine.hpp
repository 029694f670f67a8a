// The WebGPU back end.
#pragma once

#include <memory>

#include "backend/solver.hpp"
#include "gpu/queue.hpp"

namespace billow::gpu {

std::unique_ptr<backend::Engine> make_engine(std::shared_ptr<Device> device);

std::unique_ptr<backend::ParticleSolver> make_particles(Queue& queue);

// How a lattice is spread over workgroups.
struct LatticeSchedule {
  int depth = 4;       // sweeps in a dispatch, at most 4
  int width = 128;     // invocations across a workgroup, halo included
  int tile_rows = 0;   // invocations down a workgroup of lattice_tiles.wgsl; 0 picks strips
  int strip_rows = 0;  // rows that a workgroup of lattice_strips.wgsl computes
};

LatticeSchedule choose_schedule(const GpuInfo& gpu, int cols, int rows);

std::unique_ptr<backend::LatticeSolver> make_lattice(Queue& queue, int cols, int rows,
                                                     const LatticeSchedule& schedule);

}  // namespace billow::gpu
