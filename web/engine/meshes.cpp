#include "meshes.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "billow/character.hpp"
#include "billow/shapes.hpp"
#include "calls.hpp"
#include "world/affine.hpp"

// Each adds to the mesh that was given last.
BILLOW_IMPORT(take_skin)
void take_skin(const std::uint16_t* joints, const float* weights, std::size_t count);
BILLOW_IMPORT(take_bone)
void take_bone(const char* name, std::size_t bytes, int parent, float x, float y, float z);

namespace billow::web {
namespace {

Mesh built;
Rig built_rig;

bool same_rigs(const Mesh& a, const Mesh& b) {
  if (!a.rig || !b.rig) return a.rig == b.rig;
  const auto given = [](const Joint& joint) {
    return std::tie(joint.name, joint.parent, joint.inverse_bind);
  };
  return std::ranges::equal(a.rig->joints, b.rig->joints, {}, given, given);
}

auto arrays_of(const Mesh& mesh) {
  return std::tie(mesh.positions, mesh.triangles, mesh.uvs, mesh.joints, mesh.weights);
}

std::size_t hash_of(const Mesh& mesh) {
  const auto hash = [](const auto& array) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(array.data()), std::span(array).size_bytes()});
  };
  return std::apply([&](const auto&... arrays) { return (hash(arrays) + ...); }, arrays_of(mesh));
}

// Cloths share their preparation and their dispatches when they have one pointer to a mesh.
// JavaScript's arrays can change under the same object, so meshes are told apart by their numbers.
SharedMesh shared_mesh(Mesh mesh) {
  static std::multimap<std::size_t, std::weak_ptr<const Mesh>> known;
  const std::size_t hash = hash_of(mesh);
  for (auto [each, end] = known.equal_range(hash); each != end; ++each) {
    SharedMesh other = each->second.lock();
    if (other && arrays_of(*other) == arrays_of(mesh) && same_rigs(*other, mesh)) return other;
  }
  const auto entry = known.emplace(hash, std::weak_ptr<const Mesh>());
  SharedMesh shared(new Mesh(std::move(mesh)), [entry](const Mesh* unused) {
    known.erase(entry);
    delete unused;
  });
  entry->second = shared;
  return shared;
}

}  // namespace

SharedMesh take_built_mesh() {
  if (built_rig.joints.empty() && !built.joints.empty())
    built_rig.joints.resize(std::ranges::max(built.joints) + 1);
  if (!built_rig.joints.empty()) built.rig = std::make_shared<Rig>(std::exchange(built_rig, {}));
  return shared_mesh(std::exchange(built, {}));
}

SharedMesh shared_builtin(const std::string& name, int fineness) {
  static std::map<std::pair<std::string, int>, std::weak_ptr<const Mesh>> known;
  const auto found = known.find({name, fineness});
  SharedMesh mesh = found != known.end() ? found->second.lock() : nullptr;
  if (!mesh) known[{name, fineness}] = mesh = builtin_mesh(name, fineness);
  return mesh;
}

void give_mesh(const Mesh& mesh) {
  give_mesh(mesh.positions, mesh.triangles, mesh.uvs);
  if (!mesh.rig) return;
  take_skin(mesh.joints.data(), mesh.weights.data(), mesh.joints.size());
  for (const Joint& joint : mesh.rig->joints) {
    const auto [x, y, z] = world::to_float3(
        world::Affine::of(joint.inverse_bind).inverse().value_or(world::Affine{}).origin);
    take_bone(joint.name.data(), joint.name.size(), joint.parent, x, y, z);
  }
}

BILLOW_EXPORT(mesh_begin) void mesh_begin() {
  built = {};
  built_rig = {};
}

// Sizes an array, which JavaScript then fills. `which` counts in the order of Mesh's members.
BILLOW_EXPORT(mesh_array) int mesh_array(int which, std::size_t count) {
  return guarded([&] {
    const auto sized = [&](auto& array) -> void* {
      array.resize(count);
      return array.data();
    };
    return which == 0   ? sized(built.positions)
           : which == 1 ? sized(built.triangles)
           : which == 2 ? sized(built.uvs)
           : which == 3 ? sized(built.joints)
                        : sized(built.weights);
  });
}

// Adds a joint that turns about a point and is at rest there. JavaScript then fills its name.
BILLOW_EXPORT(mesh_bone)
int mesh_bone(std::size_t name_bytes, int parent, float x, float y, float z) {
  return guarded([&] {
    Joint joint{.name = std::string(name_bytes, ' '), .parent = parent, .translation = {x, y, z}};
    for (int axis = 0; axis < 3; ++axis) {
      joint.inverse_bind[12 + axis] = -joint.translation[axis];
      // Any other parent is refused when the mesh is validated.
      if (parent >= 0 && parent < std::ssize(built_rig.joints))
        joint.translation[axis] += built_rig.joints[parent].inverse_bind[12 + axis];
    }
    return built_rig.joints.emplace_back(std::move(joint)).name.data();
  });
}

}  // namespace billow::web
