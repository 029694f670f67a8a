// A body as vertex buffers, kept where the body lives. A stream has four floats for each element:
//
//   particles  x, y, vx, vy
//   a pool     x, y, z, size | the trail, speed | red, green, blue, opacity
//   lattice    x, y, z, speed | the normal, 0
//   cloth      x, y, z, speed | the normal, strain
#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "billow/billow.hpp"
#include "calls.hpp"
#include "gpu/queue.hpp"
#include "sprite_streams.hpp"

namespace billow::web {

namespace shaders {
extern const std::string_view cloth_shading;
extern const std::string_view lattice_shading;
}  // namespace shaders

namespace {

using Vertex = std::array<float, 4>;

// Read as words by src/vertices.ts.
struct Layout {
  std::uint32_t count = 0;
  std::uint32_t triangles = 0;
  std::uint32_t revision = 0;  // changes with the count, the triangles or a stream's place
  Streams streams{};
};

struct ShadingJob {
  std::array<std::uint32_t, 2> extent;  // a lattice's cols and rows; a cloth's offset and count
  float lead;
  bool operator==(const ShadingJob&) const = default;
};

// Fills a lattice's or a cloth's streams on the GPU.
class ShadingPass {
 public:
  ShadingPass(std::shared_ptr<gpu::Device> device, const DevicePart& part)
      : part_(part),
        queue_(std::move(device)),
        pipeline_(queue_.device().pipeline(is_cloth() ? shaders::cloth_shading
                                                      : shaders::lattice_shading)),
        job_(queue_.device()) {
    const std::uint64_t bytes = std::uint64_t{part.count} * sizeof(Vertex);
    const std::uint64_t end = bytes + std::uint64_t{part.offset} * sizeof(Vertex);
    for (gpu::Buffer& stream : streams_) stream = gpu::make_buffer(queue_.device(), bytes);
    std::vector<gpu::Binding> bound{job_.binding(),
                                    {part.head, end},
                                    {part.tail, end / 2},
                                    {streams_[0].id(), bytes},
                                    {streams_[1].id(), bytes}};
    if (is_cloth()) bound.push_back({part.surface, end});
    bindings_ = gpu::Bindings(queue_.device(), queue_.device().create_bindings(pipeline_, bound));
  }

  [[nodiscard]] const DevicePart& part() const { return part_; }

  Streams run(const ShadingJob& job) {
    job_.set(queue_, job);
    const auto [cols, rows] = job.extent;
    const auto bindings = bindings_.id();
    queue_.record(
        is_cloth() ? gpu::dispatch_over(queue_.limits(), pipeline_, bindings, part_.count, 256)
                   : gpu::Command::dispatch(pipeline_, bindings, (cols + 15) / 16, (rows + 7) / 8));
    queue_.flush();
    return {streams_[0].id(), streams_[1].id()};
  }

 private:
  [[nodiscard]] bool is_cloth() const { return part_.surface != 0; }

  DevicePart part_;
  gpu::Queue queue_;
  gpu::PipelineId pipeline_;
  gpu::Uniform<ShadingJob> job_;
  std::array<gpu::Buffer, 2> streams_;
  gpu::Bindings bindings_;
};

float length(float x, float y, float z) {
  return std::sqrt(x * x + y * y + z * z);
}

// On entry `places` holds x, y, z, vx and `motions` z, vx, vy, vz.
void place_vertices(std::size_t count, float lead, Vertex* places, const Vertex* motions) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto [z, vx, vy, vz] = motions[i];
    const Vertex p = places[i];
    places[i] = {p[0] - vx * lead, p[1] - vy * lead, z - vz * lead, length(vx, vy, vz)};
  }
}

void shade_lattice(int cols, int rows, const Vertex* places, Vertex* normals) {
  const auto between = [&](int from, int to) -> Float3 {
    return {places[to][0] - places[from][0], places[to][1] - places[from][1],
            places[to][2] - places[from][2]};
  };
  for (int y = 0, node = 0; y < rows; ++y) {
    for (int x = 0; x < cols; ++x, ++node) {
      const Float3 a = between(x > 0 ? node - 1 : node, x + 1 < cols ? node + 1 : node);
      const Float3 b = between(y + 1 < rows ? node + cols : node, y > 0 ? node - cols : node);
      const Float3 n{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2],
                     a[0] * b[1] - a[1] * b[0]};
      const float size = length(n[0], n[1], n[2]);
      normals[node] = size > 0 ? Vertex{n[0] / size, n[1] / size, n[2] / size} : Vertex{0, 0, 1};
    }
  }
}

}  // namespace

class Vertices {
 public:
  Vertices(World& world, Body body) : world_(world), body_(body) {}

  // A lattice, a cloth or a pool is drawn as it was `lead` seconds ago.
  const Layout& update(float lead) {
    const BodyDef& def = world_.definition(body_);
    if (world_.device_parts(body_).size() > 1) {
      const std::uint64_t most = world_.device()->info().limits.binding_bytes / sizeof(Vertex);
      throw Error(ErrorKind::out_of_memory, std::to_string(element_count(def)) +
                                                " elements are too many: this GPU draws " +
                                                std::to_string(most) + " of one body");
    }
    Layout next = layout_;
    next.count = element_count(def);
    std::visit([&](const auto& typed) { fill(next, typed, lead); }, def);
    if (next.count != layout_.count || next.streams != layout_.streams) ++next.revision;
    return layout_ = next;
  }

  // Three indices for each triangle of the last update, anticlockwise as seen from +z on a lattice.
  void write_triangles(std::uint32_t* out) const {
    if (mesh_) std::ranges::copy(mesh_->triangles, out);
    for (std::uint32_t y = 0; y + 1 < rows_; ++y) {
      for (std::uint32_t x = 0; x + 1 < cols_; ++x) {
        const std::uint32_t node = y * cols_ + x;
        const std::uint32_t below = node + cols_;
        const std::array corners{node, below, node + 1, node + 1, below, below + 1};
        out = std::ranges::copy(corners, out).out;
      }
    }
  }

  // Texture coordinates, with v up.
  void write_uvs(float* out) const {
    if (mesh_) write_mesh_uvs(out);
    for (std::uint32_t y = 0; y < rows_; ++y) {
      for (std::uint32_t x = 0; x < cols_; ++x) {
        *out++ = static_cast<float>(x) / static_cast<float>(std::max(cols_ - 1, 1U));
        *out++ = 1 - static_cast<float>(y) / static_cast<float>(std::max(rows_ - 1, 1U));
      }
    }
  }

 private:
  // A vertex whose corners differ takes those of its last.
  void write_mesh_uvs(float* out) const {
    const std::vector<std::uint32_t>& triangles = mesh_->triangles;
    const std::vector<float>& uvs = mesh_->uvs;
    std::fill_n(out, mesh_->positions.size() / 3 * 2, 0.0F);
    if (uvs.size() != 2 * triangles.size()) {
      std::ranges::copy(uvs, out);
      return;
    }
    for (std::size_t corner = 0; corner < triangles.size(); ++corner)
      std::copy_n(&uvs[2 * corner], 2, out + std::size_t{2} * triangles[corner]);
  }

  // Colliders, emitters and forces have no vertices.
  template <class Def>
  void fill(Layout& /*layout*/, const Def& /*def*/, float /*lead*/) {}

  void fill(Layout& layout, const ParticlesDef& def, float lead) {
    layout.streams = {};
    if (is_pool(def)) {
      layout.streams = sprites_.fill(world_, body_, lead);
    } else if (world_.backend() == Backend::cpu) {
      read_stream(layout, 0, 0);
    } else {
      layout.streams[0] = layout.count > 0 ? world_.device_parts(body_)[0].head : 0;
    }
  }

  void fill(Layout& layout, const LatticeDef& def, float lead) {
    const auto cols = static_cast<std::uint32_t>(def.cols);
    const auto rows = static_cast<std::uint32_t>(def.rows);
    if (world_.backend() == Backend::cpu) {
      read_places(layout, lead);
      shade_lattice(def.cols, def.rows, streams_[0].data(), streams_[1].data());
    } else {
      layout.streams = pass().run({{cols, rows}, lead});
    }
    if (cols != cols_ || rows != rows_) ++layout.revision;
    cols_ = cols;
    rows_ = rows;
    layout.triangles = 2 * (cols_ - 1) * (rows_ - 1);
  }

  void fill(Layout& layout, const ClothDef& def, float lead) {
    if (world_.backend() == Backend::cpu) {
      read_places(layout, lead);
      read_stream(layout, 1, 6);
    } else {
      const auto offset = static_cast<std::uint32_t>(pass().part().offset);
      layout.streams = pass().run({{offset, layout.count}, lead});
    }
    const bool given = def.mesh || def.detail;
    const Int2 sheet = given ? Int2{} : def.sheet_vertices;
    if (sheet != sheet_ || (given && mesh_of(def) != mesh_)) {
      mesh_ = mesh_of(def);
      sheet_ = sheet;
      ++layout.revision;
    }
    layout.triangles = mesh_->triangles.size() / 3;
  }

  ShadingPass& pass() {
    const DevicePart& part = world_.device_parts(body_)[0];
    if (!pass_ || pass_->part() != part)
      pass_ = std::make_unique<ShadingPass>(world_.device(), part);
    return *pass_;
  }

  // Fills the first stream, and uses the second as room to work in.
  void read_places(Layout& layout, float lead) {
    place_vertices(layout.count, lead, read_stream(layout, 0, 0), read_stream(layout, 1, 2));
  }

  // Copies four columns of the state table.
  Vertex* read_stream(Layout& layout, int index, int first_column) {
    std::vector<Vertex>& stream = streams_[index];
    stream.resize(layout.count);
    world_.read(body_, {0, stream.size(), first_column, 4},
                {reinterpret_cast<float*>(stream.data()), 4 * stream.size()});
    layout.streams[index] = reinterpret_cast<std::uintptr_t>(stream.data());
    return stream.data();
  }

  World& world_;
  Body body_;
  Layout layout_;
  std::uint32_t cols_ = 0;
  std::uint32_t rows_ = 0;
  SharedMesh mesh_;  // a cloth's
  Int2 sheet_{};     // its vertices, if it is a sheet
  std::array<std::vector<Vertex>, 2> streams_;
  std::unique_ptr<ShadingPass> pass_;
  SpriteStreams sprites_;
};

BILLOW_EXPORT(vertices_new) int vertices_new(World* world, std::uint32_t body) {
  return guarded([&] { return new Vertices(*world, {body}); });
}

BILLOW_EXPORT(vertices_free) void vertices_free(Vertices* vertices) {
  delete vertices;
}

BILLOW_EXPORT(vertices_update) int vertices_update(Vertices* vertices, float lead) {
  return guarded([&] { return &vertices->update(lead); });
}

BILLOW_EXPORT(vertices_triangles)
void vertices_triangles(const Vertices* vertices, std::uint32_t* out) {
  vertices->write_triangles(out);
}

BILLOW_EXPORT(vertices_uvs) void vertices_uvs(const Vertices* vertices, float* out) {
  vertices->write_uvs(out);
}

}  // namespace billow::web
