// billow/character.hpp for JavaScript: poses, jumps, settling, and a mesh collider's surface.
#include <memory>
#include <vector>

#include "billow/billow.hpp"
#include "billow/view.hpp"
#include "calls.hpp"

namespace billow::web {

namespace {

std::vector<Matrix> staged_pose;

}  // namespace

// For JavaScript to fill.
BILLOW_EXPORT(stage_pose) int stage_pose(std::size_t joints) {
  return guarded([&] {
    staged_pose.resize(joints);
    return staged_pose.data();
  });
}

BILLOW_EXPORT(body_pose) int body_pose(World* world, std::uint32_t collider) {
  return guarded([&] { world->pose({collider}, staged_pose); });
}

BILLOW_EXPORT(body_teleport) int body_teleport(World* world, std::uint32_t body) {
  return guarded([&] { world->teleport({body}); });
}

BILLOW_EXPORT(world_settle) int world_settle(World* world, double seconds, double frame_time) {
  return guarded([&] { world->settle(seconds, frame_time); });
}

// The surface of one collider, which follows it through changes of pose and of mesh.
class Skin {
 public:
  // Read as words by src/three-collider.ts.
  struct Layout {
    Matrix matrix;
    std::uint32_t revision;  // changes with the triangles
    std::uint32_t version;   // and with the positions
    std::uint32_t numbers;   // in the positions, and in the normals
    std::uint32_t indices;
    const float* positions;
    const float* normals;
    const std::uint32_t* triangles;
  };

  const Layout& update(const World& world, Body collider) {
    const SharedMesh& mesh = std::get<ColliderDef>(world.definition(collider)).mesh;
    if (mesh != mesh_) {
      smooth_ = std::make_unique<SmoothMesh>(mesh);
      mesh_ = mesh;
      const auto& [positions, normals, triangles] = smooth_->surface();
      layout_ = {{},
                 layout_.revision + 1,
                 layout_.version + 1,
                 positions.size(),
                 triangles.size(),
                 positions.data(),
                 normals.data(),
                 triangles.data()};
    }
    const std::span<const Matrix> matrices = world.matrices(collider);
    if (smooth_->pose(matrices)) ++layout_.version;
    layout_.matrix = mesh->joints.empty() ? matrices[0] : identity_matrix;
    return layout_;
  }

 private:
  SharedMesh mesh_;
  std::unique_ptr<SmoothMesh> smooth_;
  Layout layout_{};
};

BILLOW_EXPORT(skin_new) int skin_new() {
  return guarded([] { return new Skin; });
}

BILLOW_EXPORT(skin_free) void skin_free(Skin* skin) {
  delete skin;
}

BILLOW_EXPORT(skin_update) int skin_update(Skin* skin, const World* world, std::uint32_t collider) {
  return guarded([&] { return &skin->update(*world, {collider}); });
}

}  // namespace billow::web
