#include "surface_streams.hpp"

#include <cmath>
#include <span>
#include <string>

#include "gpu/shaders.hpp"
#include "gpu/transfer.hpp"
#include "prepare/scalar.hpp"

namespace billow::web {

namespace shaders {
extern const std::string_view surface_streams;
}  // namespace shaders

namespace {

// With the one formula that it needs, since the browser would take long to read all of cloth's.
std::string surface_shader() {
  std::string_view formula = gpu::shaders::cloth_formulas;
  formula.remove_prefix(formula.find("fn smooth_normal("));
  return std::string(formula.substr(0, formula.find('}') + 1)).append(shaders::surface_streams);
}

// On entry `places` holds x, y, z, vx and `motions` z, vx, vy, vz.
void place_vertices(std::span<Vertex> places, const Vertex* motions, float lead) {
  for (Vertex& p : places) {
    const auto [z, vx, vy, vz] = *motions++;
    p = {p[0] - vx * lead, p[1] - vy * lead, z - vz * lead, std::sqrt(vx * vx + vy * vy + vz * vz)};
  }
}

void shade_lattice(std::span<const Vertex> places, std::size_t cols, Vertex* normals) {
  const auto between = [&](std::size_t from, std::size_t to) -> prepare::Point {
    return {places[to][0] - places[from][0], places[to][1] - places[from][1],
            places[to][2] - places[from][2]};
  };
  for (std::size_t node = 0; node < places.size();) {
    for (std::size_t x = 0; x < cols; ++x, ++node) {
      const auto right = between(x > 0 ? node - 1 : node, x + 1 < cols ? node + 1 : node);
      const auto up = between(node + cols < places.size() ? node + cols : node,
                              node >= cols ? node - cols : node);
      const auto normal = prepare::to_floats(prepare::smooth_normal(prepare::cross(right, up)));
      normals[node] = {normal.x, normal.y, normal.z};
    }
  }
}

}  // namespace

Streams SurfaceStreams::fill(World& world, Body body, std::uint32_t cols, float lead) {
  if (world.backend() == Backend::cpu) return fill_on_cpu(world, body, cols, lead);
  const DevicePart& part = world.device_parts(body)[0];
  if (!pass_ || pass_->part() != part) {
    const std::array<Source, 3> sources{{{part.head, gpu::head_bytes},
                                         {part.tail, gpu::tail_bytes},
                                         {cols == 0 ? part.surface : part.head, sizeof(Vertex)}}};
    pass_ = std::make_unique<StreamPass<Job>>(world.device(), part, surface_shader(), sources, 2);
  }
  return pass_->run({static_cast<std::uint32_t>(part.offset),
                     static_cast<std::uint32_t>(part.count), cols, lead});
}

Streams SurfaceStreams::fill_on_cpu(World& world, Body body, std::uint32_t cols, float lead) {
  const std::size_t count = element_count(world.definition(body));
  // Four columns of the state table.
  const auto read = [&](std::vector<Vertex>& stream, int first_column) {
    stream.resize(count);
    world.read(body, {0, count, first_column, 4},
               {reinterpret_cast<float*>(stream.data()), 4 * count});
  };
  auto& [places, normals] = streams_;
  read(places, 0);
  read(normals, 2);
  place_vertices(places, normals.data(), lead);
  if (cols == 0) {
    read(normals, 6);
  } else {
    shade_lattice(places, cols, normals.data());
  }
  return {reinterpret_cast<std::uintptr_t>(places.data()),
          reinterpret_cast<std::uintptr_t>(normals.data())};
}

}  // namespace billow::web
