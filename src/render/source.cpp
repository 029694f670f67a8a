#include "render/source.hpp"

#include <algorithm>

namespace billow::render {
namespace {

// Elements in an uploaded part. It bounds the staging memory, and is far below any binding limit.
constexpr std::size_t part_elements = std::size_t{1} << 20;

}  // namespace

std::span<const DevicePart> Source::parts(NativeDevice& device, World& world, Body body) {
  if (world.device().get() == &device) return world.device_parts(body);

  const std::size_t elements = element_count(world.definition(body));
  const auto* lattice = std::get_if<LatticeDef>(&world.definition(body));
  const auto* particles = std::get_if<ParticlesDef>(&world.definition(body));
  const bool pool = particles != nullptr && is_pool(*particles);
  const int axes = dimensions(world.definition(body));
  const std::size_t row = lattice != nullptr ? lattice->cols : 1;
  const std::size_t most = part_elements / row * row;
  const std::size_t halo = lattice != nullptr ? 2 * row : 0;
  copies_.resize((elements + most - 1) / most);
  parts_.clear();
  for (Copy& copy : copies_) {
    const std::size_t first = parts_.size() * most;
    const std::size_t begin = first - std::min(first, halo);
    const std::size_t stored = std::min(first + most + halo, elements) - begin;
    const auto upload = [&](Storage& buffer, int first_column, int columns) {
      staging_.resize(std::max(staging_.size(), stored * columns));
      const std::span<float> values(staging_.data(), stored * columns);
      world.read(body, {begin, stored, first_column, columns}, values);
      buffer.resize(device, values.size_bytes());
      device.write(buffer.id(), 0, std::as_bytes(values));
    };
    upload(copy.head, 0, 4);
    if (axes == 3) upload(copy.tail, 4, 2);
    if (pool) upload(copy.life, 2 * axes, 2);
    parts_.push_back({.first = first,
                      .count = std::min(most, elements - first),
                      .offset = first - begin,
                      .head = copy.head.id(),
                      .tail = copy.tail.id(),
                      .life = copy.life.id()});
  }
  return parts_;
}

Resource whole(NativeDevice& device, BufferId buffer) {
  return {device.buffer(buffer), 0, wgpuBufferGetSize(device.buffer(buffer))};
}

}  // namespace billow::render
