#include "literal.hpp"

#include <array>
#include <cstring>
#include <limits>

#include "gpu/shaders.hpp"

namespace billow::bench {

extern const std::string_view literal_lattice;
extern const std::string_view literal_particles;

Baseline::Baseline(gpu::Device& device, std::span<const float> parameters,
                   std::span<const float> vec4s)
    : device_(&device), elements_(vec4s.size() / 4) {
  constexpr std::uint64_t parameter_bytes = 48;
  buffers_.push_back(gpu::make_buffer(device, parameter_bytes, gpu::BufferUse::uniform));
  parameters_ = {buffers_.back().id(), parameter_bytes};
  device.write(parameters_.buffer, 0, std::as_bytes(parameters));
  state_ = add_state();
  device.write(state_.buffer, 0, std::as_bytes(vec4s));
}

gpu::Binding Baseline::add_state() {
  buffers_.push_back(gpu::make_buffer(*device_, 16 * elements_));
  return {buffers_.back().id(), 16 * elements_};
}

void Baseline::add_dispatch(std::string_view shader, int stage, int workgroup_size,
                            std::initializer_list<gpu::Binding> buffers) {
  const gpu::PipelineId pipeline =
      device_->pipeline(gpu::wgsl_constant("STAGE", stage) +
                        gpu::wgsl_constant("WORKGROUP_SIZE", workgroup_size).append(shader));
  bindings_.push_back(gpu::make_bindings(*device_, pipeline, buffers));
  frame_.push_back(gpu::dispatch_over(device_->info().limits, pipeline, bindings_.back().id(),
                                      elements_, workgroup_size));
}

Baseline Baseline::lattice(gpu::Device& device, const LatticeDef& def,
                           std::span<const float> positions) {
  std::vector<float> padded(positions.size() / 3 * 4);
  for (std::size_t i = 0; i < positions.size(); ++i) padded[i / 3 * 4 + i % 3] = positions[i];
  padded[3] = padded[std::size_t{4} * def.cols - 1] = 1;
  Baseline baseline(
      device,
      std::array{static_cast<float>(def.cols), static_cast<float>(def.rows), def.spacing,
                 def.gravity, def.stiffness, def.damping, def.mass, def.wind, def.wind_frequency,
                 def.floor.value_or(std::numeric_limits<float>::lowest()),
                 static_cast<float>(frame_time / def.substeps), 0.0F},
      padded);
  const gpu::Binding a = baseline.state_;
  const gpu::Binding b = baseline.add_state();
  const gpu::Binding previous = baseline.add_state();
  const gpu::Binding velocities = baseline.add_state();
  const auto add = [&](int stage, gpu::Binding from, gpu::Binding to) {
    baseline.add_dispatch(literal_lattice, stage, 64,
                          {baseline.parameters_, from, to, previous, velocities});
  };
  for (int substep = 0; substep < def.substeps; ++substep) {
    add(0, a, b);
    add(1, a, b);
    add(1, b, a);
    add(2, a, b);
  }
  return baseline;
}

Baseline Baseline::particles(gpu::Device& device, const ParticlesDef& def,
                             std::span<const float> rows) {
  const Float2 pointer = def.pointer.value_or(Float2{-1e9F, -1e9F});
  Baseline baseline(device,
                    std::array{def.gravity[0], def.gravity[1], pointer[0], pointer[1], def.box[0],
                               def.box[1], def.repulsion_radius, def.repulsion_strength,
                               def.max_speed, def.damping, static_cast<float>(frame_time)},
                    rows);
  baseline.add_dispatch(literal_particles, 0, 64, {baseline.parameters_, baseline.state_});
  return baseline;
}

Baseline Baseline::ceiling(gpu::Device& device, std::span<const float> rows, int workgroup_size) {
  Baseline baseline(device, std::array{0.0F}, rows);
  baseline.add_dispatch(literal_particles, 1, workgroup_size,
                        {baseline.parameters_, baseline.state_});
  return baseline;
}

Work Baseline::stepping() const {
  return [this](int repeats) {
    while (repeats-- > 0) device_->submit(frame_);
    device_->finish();
  };
}

std::vector<float> Baseline::ends() const {
  std::vector<float> ends(8);
  for (const std::size_t end : {0, 1}) {
    device_->read(state_.buffer, end * (state_.bytes - 16), 16,
                  [&, end](std::span<const std::byte> bytes) {
                    std::memcpy(&ends[4 * end], bytes.data(), bytes.size());
                  });
  }
  device_->finish();
  return ends;
}

}  // namespace billow::bench
