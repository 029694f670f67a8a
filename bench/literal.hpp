// The "literal" GPU baselines: vec4 buffers, workgroups of 64, one submission a frame.
#pragma once

#include <span>
#include <vector>

#include "gpu/queue.hpp"
#include "harness.hpp"

namespace billow::bench {

// The same commands for every frame, over buffers that live as long as it does.
class Baseline {
 public:
  // Pinned at its top corners. `positions` has x, y and z for each node.
  static Baseline lattice(gpu::Device& device, const LatticeDef& def,
                          std::span<const float> positions);
  // `rows` has x, y, vx and vy for each particle.
  static Baseline particles(gpu::Device& device, const ParticlesDef& def,
                            std::span<const float> rows);
  // Reads every particle and writes it back, in workgroups of the given size.
  static Baseline ceiling(gpu::Device& device, std::span<const float> rows, int workgroup_size);

  [[nodiscard]] Work stepping() const;
  // The first element's vec4 and the last one's.
  [[nodiscard]] std::vector<float> ends() const;

 private:
  Baseline(gpu::Device& device, std::span<const float> parameters, std::span<const float> vec4s);
  gpu::Binding add_state();
  void add_dispatch(std::string_view shader, int stage, int workgroup_size,
                    std::initializer_list<gpu::Binding> buffers);

  gpu::Device* device_;
  std::uint64_t elements_;
  std::vector<gpu::Buffer> buffers_;
  gpu::Binding parameters_;
  gpu::Binding state_;
  std::vector<gpu::Bindings> bindings_;
  std::vector<gpu::Command> frame_;
};

}  // namespace billow::bench
