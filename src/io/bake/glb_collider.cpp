#include <numeric>

#include "bake/glb_actors.hpp"
#include "bake/text.hpp"

namespace billow::io {
namespace {

Affine widened(const Matrix& matrix) {
  Affine wide = identity;
  for (std::size_t i = 0; i < 16; ++i) wide[i] = i % 4 == 3 ? wide[i] : matrix[i];
  return wide;
}

// They add up to 1 for each vertex. One without any follows its first joint.
std::vector<float> shares_of(const Mesh& mesh) {
  std::vector<float> shares = mesh.weights;
  for (std::size_t row = 0; row < shares.size(); row += 4) {
    const std::span<float> four = std::span(shares).subspan(row, 4);
    const double sum = std::accumulate(four.begin(), four.end(), 0.0);
    for (float& share : four) share = sum > 0 ? static_cast<float>(share / sum) : 0;
    if (sum == 0) four[0] = 1;
  }
  return shares;
}

template <std::size_t size>
std::vector<float> floats_of(const std::array<double, size>& numbers) {
  return {numbers.begin(), numbers.end()};
}

}  // namespace

GlbCollider::GlbCollider(GlbStage& stage, const Subject& collider)
    : animated_(stage.samples() > 1) {
  GlbFile& file = stage.file;
  const Mesh& mesh = *collider.mesh;
  choose_bones(mesh);
  pose(collider.matrices);

  const SplitVertices vertices(collider, true);
  Json attributes = mesh.rig ? skin_attributes(file, mesh, vertices) : Json::object();
  attributes["POSITION"] =
      file.add_floats(vertices.gather(mesh.positions, 3), 3, Target::vertices, true);
  attributes["NORMAL"] =
      file.add_floats(vertices.normals(mesh.positions, collider.normals), 3, Target::vertices);
  Json primitives = primitives_of(file, collider, vertices);
  for (Json& primitive : primitives) primitive["attributes"].update(attributes);
  const int index = file.add("meshes", {{"name", collider.name}, {"primitives", primitives}});
  if (mesh.rig) {
    add_skeleton(stage, collider, index);
  } else {
    stage.roots.push_back(add_bone(stage, bones_[0], {{"name", collider.name}, {"mesh", index}}));
  }
}

void GlbCollider::choose_bones(const Mesh& mesh) {
  if (!mesh.rig) {
    bones_.emplace_back();
    return;
  }
  const std::vector<Joint>& joints = mesh.rig->joints;
  const std::vector<float> shares = shares_of(mesh);
  std::vector<bool> needed(joints.size());
  for (std::size_t i = 0; i < mesh.joints.size(); ++i) {
    if (shares[i] == 0) continue;
    for (int j = mesh.joints[i]; j >= 0 && !needed[j]; j = joints[j].parent) needed[j] = true;
  }
  std::vector<int> bone_of(joints.size());
  for (std::size_t j = 0; j < joints.size(); ++j) {
    if (!needed[j]) continue;
    bone_of[j] = static_cast<int>(bones_.size());
    bones_.push_back({j, joints[j].parent < 0 ? -1 : bone_of[joints[j].parent],
                      inverse(widened(joints[j].inverse_bind)).value_or(identity)});
  }
}

// A joint's matrix in the world may have shear, which a node cannot. Relative to its parent it has
// none, and it also turns about the right point between samples.
void GlbCollider::pose(std::span<const Matrix> matrices) {
  for (Bone& bone : bones_) {
    bone.world = product(widened(matrices[bone.joint]), bone.bind);
    const std::optional<Affine> above =
        bone.parent < 0 ? identity : inverse(bones_[bone.parent].world);
    // It is hidden along with its parent.
    if (!above) continue;
    const Quaternion before = bone.local.rotation;
    bone.local = decompose(product(*above, bone.world));
    // Some programs blend the four numbers as they stand, and would go the long way round.
    Quaternion& now = bone.local.rotation;
    if (std::inner_product(now.begin(), now.end(), before.begin(), 0.0) >= 0) continue;
    for (double& number : now) number = -number;
  }
}

// glTF wants each joint at most once for a vertex.
Json GlbCollider::skin_attributes(GlbFile& file, const Mesh& mesh,
                                  const SplitVertices& vertices) const {
  std::vector<std::uint32_t> bone_of(mesh.rig->joints.size());
  for (std::uint32_t i = 0; i < bones_.size(); ++i) bone_of[bones_[i].joint] = i;
  const std::vector<float> shares = shares_of(mesh);
  std::vector<std::uint32_t> joints(mesh.joints.size());
  std::vector<float> weights(mesh.joints.size());
  for (std::size_t row = 0; row < joints.size(); row += 4) {
    for (std::size_t i = row; i < row + 4; ++i) {
      if (shares[i] == 0) continue;
      std::size_t at = row;
      while (weights[at] > 0 && joints[at] != bone_of[mesh.joints[i]]) ++at;
      weights[at] += shares[i];
      joints[at] = bone_of[mesh.joints[i]];
    }
  }
  return {
      {"JOINTS_0", file.add_integers(vertices.gather(joints, 4), 4, Target::vertices, max_joints)},
      {"WEIGHTS_0", file.add_floats(vertices.gather(weights, 4), 4, Target::vertices)}};
}

int GlbCollider::add_bone(GlbStage& stage, Bone& bone, Json node) const {
  node.update({{"translation", bone.local.translation},
               {"rotation", bone.local.rotation},
               {"scale", bone.local.scale}});
  const int index = stage.file.add("nodes", node);
  const auto animate = [&](const char* path, std::uint32_t columns) {
    const Slot slot = stage.file.reserve(stage.samples(), columns, Target::none);
    stage.animate(index, path, stage.times(0, stage.samples() - 1), slot.accessor, "LINEAR");
    return slot;
  };
  if (animated_) {
    bone.translations = animate("translation", 3);
    bone.rotations = animate("rotation", 4);
    bone.scales = animate("scale", 3);
  }
  return index;
}

void GlbCollider::add_skeleton(GlbStage& stage, const Subject& collider, int mesh) {
  GlbFile& file = stage.file;
  const int first = file.count("nodes");
  // The last is the node above them all.
  std::vector<std::vector<int>> children(bones_.size() + 1);
  for (int i = 0; i < std::ssize(bones_); ++i) {
    (bones_[i].parent < 0 ? children.back() : children[bones_[i].parent]).push_back(first + i);
  }
  std::vector<int> nodes;
  std::vector<float> inverse_binds;
  for (Bone& bone : bones_) {
    Json node{{"name", printable(collider.mesh->rig->joints[bone.joint].name)}};
    if (!children[nodes.size()].empty()) node["children"] = children[nodes.size()];
    nodes.push_back(add_bone(stage, bone, std::move(node)));
    const Affine inverse_bind = inverse(bone.bind).value_or(identity);
    inverse_binds.insert(inverse_binds.end(), inverse_bind.begin(), inverse_bind.end());
  }
  const int skeleton =
      file.add("nodes", {{"name", collider.name + "_skeleton"}, {"children", children.back()}});
  const int skin = file.add(
      "skins", {{"joints", nodes},
                {"inverseBindMatrices", file.add_floats(inverse_binds, 16, Target::none)}});
  stage.roots.push_back(
      file.add("nodes", {{"name", collider.name}, {"mesh", mesh}, {"skin", skin}}));
  stage.roots.push_back(skeleton);
}

void GlbCollider::write(GlbFile& file, const Subject& collider, int sample) {
  if (!animated_) return;
  pose(collider.matrices);
  for (const Bone& bone : bones_) {
    file.write(bone.translations, floats_of(bone.local.translation), sample);
    file.write(bone.rotations, floats_of(bone.local.rotation), sample);
    file.write(bone.scales, floats_of(bone.local.scale), sample);
  }
}

}  // namespace billow::io
