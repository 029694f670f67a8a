#include "reloading.hpp"

#include <algorithm>
#include <tuple>

namespace billow::app {
namespace {

bool same_clips(const Clip& a, const Clip& b) {
  const auto all = [](const Track& track) {
    return std::tie(track.joint, track.channel, track.interpolation, track.times, track.values);
  };
  return a.name == b.name && std::ranges::equal(a.tracks, b.tracks, {}, all, all);
}

bool same_rigs(const Rig& a, const Rig& b) {
  const auto all = [](const Joint& joint) {
    return std::tie(joint.name, joint.parent, joint.translation, joint.rotation, joint.scale,
                    joint.inverse_bind);
  };
  return std::ranges::equal(a.joints, b.joints, {}, all, all) &&
         std::ranges::equal(a.clips, b.clips, same_clips);
}

bool same_meshes(const Mesh& a, const Mesh& b) {
  const auto arrays = [](const Mesh& mesh) {
    return std::tie(mesh.positions, mesh.triangles, mesh.uvs, mesh.joints, mesh.weights);
  };
  return arrays(a) == arrays(b) && (a.rig && b.rig ? same_rigs(*a.rig, *b.rig) : a.rig == b.rig);
}

void keep_file(std::optional<io::MeshFile>& fresh, const std::optional<io::MeshFile>& old,
               BodyDef& def, std::string_view key) {
  if (!fresh || !old || fresh->part() != old->part() || fresh->without() != old->without() ||
      !std::ranges::equal(fresh->files(), old->files()) ||
      !same_meshes(*fresh->mesh(), *old->mesh())) {
    return;
  }
  fresh = old;
  set_parameter(def, key, old->mesh());
}

void keep_weights(SharedArray& fresh, const SharedArray& old, SharedArray& in_def) {
  if (old && std::ranges::equal(in_def.values(), old.values())) in_def = fresh = old;
}

}  // namespace

void keep_unchanged_files(io::SceneBody& fresh, const io::SceneBody& old) {
  keep_file(fresh.mesh, old.mesh, fresh.def, "mesh");
  keep_file(fresh.detail, old.detail, fresh.def, "detail");
  for (auto& [key, builtin] : fresh.builtins) {
    const auto before = old.builtins.find(key);
    if (before == old.builtins.end() || before->second.name != builtin.name ||
        before->second.fineness != builtin.fineness) {
      continue;
    }
    builtin = before->second;
    set_parameter(fresh.def, key, builtin.mesh);
  }
  if (auto* cloth = std::get_if<ClothDef>(&fresh.def)) {
    keep_weights(fresh.pins.weights, old.pins.weights, cloth->pin_weights);
    keep_weights(fresh.distances.weights, old.distances.weights, cloth->distance_weights);
  }
}

}  // namespace billow::app
