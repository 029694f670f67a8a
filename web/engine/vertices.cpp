// A body as vertex buffers, kept where the body lives. A stream has four floats for each element:
//
//   particles  x, y, vx, vy
//   a pool     x, y, z, size | the trail, speed | red, green, blue, opacity
//   lattice    x, y, z, speed | the normal, 0
//   cloth      x, y, z, speed | the normal, strain
#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "billow/billow.hpp"
#include "calls.hpp"
#include "sprite_streams.hpp"
#include "surface_streams.hpp"

namespace billow::web {

// Read as words by src/vertices.ts.
struct Layout {
  std::uint32_t count = 0;
  std::uint32_t triangles = 0;
  std::uint32_t revision = 0;  // changes with the count, the triangles or a stream's place
  Streams streams{};
};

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
      field_.resize(layout.count);
      world_.read(body_, {0, field_.size(), 0, 4},
                  {reinterpret_cast<float*>(field_.data()), 4 * field_.size()});
      layout.streams[0] = reinterpret_cast<std::uintptr_t>(field_.data());
    } else {
      layout.streams[0] = layout.count > 0 ? world_.device_parts(body_)[0].head : 0;
    }
  }

  void fill(Layout& layout, const LatticeDef& def, float lead) {
    const auto cols = static_cast<std::uint32_t>(def.cols);
    const auto rows = static_cast<std::uint32_t>(def.rows);
    layout.streams = surface_.fill(world_, body_, cols, lead);
    if (cols != cols_ || rows != rows_) ++layout.revision;
    cols_ = cols;
    rows_ = rows;
    layout.triangles = 2 * (cols_ - 1) * (rows_ - 1);
  }

  void fill(Layout& layout, const ClothDef& def, float lead) {
    layout.streams = surface_.fill(world_, body_, 0, lead);
    const bool given = def.mesh || def.detail;
    const Int2 sheet = given ? Int2{} : def.sheet_vertices;
    if (sheet != sheet_ || (given && mesh_of(def) != mesh_)) {
      mesh_ = mesh_of(def);
      sheet_ = sheet;
      ++layout.revision;
    }
    layout.triangles = mesh_->triangles.size() / 3;
  }

  World& world_;
  Body body_;
  Layout layout_;
  std::uint32_t cols_ = 0;
  std::uint32_t rows_ = 0;
  SharedMesh mesh_;            // a cloth's
  Int2 sheet_{};               // its vertices, if it is a sheet
  std::vector<Vertex> field_;  // 2D particles on the CPU
  SurfaceStreams surface_;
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
