#include "mesh/gltf_rig.hpp"

#include <cmath>

#include "mesh/model.hpp"
#include "mesh/unique_names.hpp"

namespace billow::io::gltf {
namespace {

// JOINTS_0 to JOINTS_15, which is 64 joints for one vertex.
constexpr int max_influence_sets = 16;

template <std::size_t size>
std::array<float, size> floats_of(const std::array<double, size>& numbers, int node) {
  std::array<float, size> floats{};
  for (std::size_t i = 0; i < size; ++i) {
    if (!(std::abs(numbers[i]) <= max_magnitude)) {
      malformed("the transform or the bind matrix of nodes[" + std::to_string(node) +
                "] has a number that is NaN or beyond ±1e9");
    }
    floats[i] = static_cast<float>(numbers[i]);
  }
  return floats;
}

bool nearly_identity(const Affine& m) {
  return std::ranges::equal(m, identity, [](double a, double b) { return std::abs(a - b) < 1e-6; });
}

class SkeletonReader {
 public:
  explicit SkeletonReader(File& file) : file_(file), document_(file.document()) {}

  Skeleton read() && {
    order_nodes();
    const bool moves = find_motion();
    read_inverse_binds();
    place_nodes(moves);
    if (moves) make_rig();
    return std::move(skeleton_);
  }

 private:
  // A place in a skin's list of joints.
  struct Role {
    int skin;
    std::size_t index;
  };

  void order_nodes() {
    const std::vector<Node>& nodes = document_.nodes;
    placed_.resize(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (const int child : nodes[i].children) {
        if (placed_[child].parent >= 0) {
          malformed("nodes[" + std::to_string(child) + "] has two parents");
        }
        placed_[child].parent = static_cast<int>(i);
      }
    }
    for (const int root : document_.scene.value_or(std::vector<int>())) {
      placed_[root].in_scene = true;
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (placed_[i].parent < 0) order_.push_back(static_cast<int>(i));
    }
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const Node& node = nodes[order_[i]];
      Placed& own = placed_[order_[i]];
      own.rank = static_cast<int>(i);
      own.in_scene |= own.parent < 0 ? !document_.scene : placed_[own.parent].in_scene;
      order_.insert(order_.end(), node.children.begin(), node.children.end());
    }
    if (order_.size() < nodes.size()) malformed("its nodes form a loop");
  }

  // Whether any mesh can move. It also lists the skins in use.
  bool find_motion() {
    std::vector<bool> animated(placed_.size());
    for (const Animation& animation : document_.animations) {
      for (const Curve& curve : animation.curves) animated[curve.node] = true;
    }
    std::vector<bool> weighted;
    weighted.reserve(document_.meshes.size());
    for (const Mesh& mesh : document_.meshes) {
      weighted.push_back(std::ranges::any_of(mesh.primitives, &Primitive::weighted));
    }
    bool moves = false;
    for (const int i : order_) {
      const Node& node = document_.nodes[i];
      if (placed_[i].parent >= 0 && animated[placed_[i].parent]) animated[i] = true;
      if (!placed_[i].in_scene || node.mesh < 0) continue;
      if (node.skin >= 0 && weighted[node.mesh]) skeleton_.skins.try_emplace(node.skin);
      moves = moves || animated[i];
    }
    return moves || !skeleton_.skins.empty();
  }

  void read_inverse_binds() {
    std::uint64_t claimed = 0;
    for (const auto& [index, binding] : skeleton_.skins) {
      const Skin& skin = document_.skins[index];
      if (skin.joints.empty()) malformed("skins[" + std::to_string(index) + "] has no joints");
      const std::uint64_t count = std::max<std::uint64_t>(
          skin.joints.size(),
          skin.inverse_binds < 0 ? 0 : document_.accessors[skin.inverse_binds].count);
      claimed += count;
      if (claimed > max_gltf_bind_matrices) {
        malformed("its skins have more than " + std::to_string(max_gltf_bind_matrices) +
                  " bind matrices");
      }
      std::vector<Affine>& matrices = inverse_binds_[index];
      matrices.resize(skin.joints.size(), identity);
      if (skin.inverse_binds >= 0) file_.check(skin.inverse_binds);
      const std::vector<double> rows = skin.inverse_binds < 0
                                           ? std::vector<double>()
                                           : file_.read(skin.inverse_binds, count, 16);
      for (std::size_t i = 0; i < matrices.size(); ++i) {
        if (!rows.empty()) std::copy_n(&rows[16 * i], 16, matrices[i].begin());
        roles_.emplace(skin.joints[i], Role{index, i});
      }
    }
  }

  // A skin's top joint places it, because that one keeps the bind pose even where the file bends
  // the joints below it. Those then follow the skin, and take along what they carry.
  void place_nodes(bool moves) {
    std::set<int> bound;
    for (const int i : order_) {
      const Node& node = document_.nodes[i];
      Placed& own = placed_[i];
      Affine local = node.local;
      // A node that is hidden by a scale of 0 until a clip shows it must keep its shape.
      if (moves && !inverse(local)) {
        local = compose({node.transform.translation, node.transform.rotation});
      }
      own.world = own.parent < 0 ? local : product(placed_[own.parent].world, local);
      const auto [first, last] = roles_.equal_range(i);
      for (auto role = first; role != last; ++role) {
        const auto [skin, index] = role->second;
        const std::optional<Affine> bind = inverse(inverse_binds_[skin][index]);
        if (!bound.contains(skin) || !bind) continue;
        own.world = product(skeleton_.skins[skin].world, *bind);
        break;
      }
      for (auto role = first; role != last; ++role) {
        const auto [skin, index] = role->second;
        if (!bound.insert(skin).second) continue;
        skeleton_.skins[skin].world = product(own.world, inverse_binds_[skin][index]);
      }
    }
  }

  static std::uint16_t add_joint(Rig& rig, Joint joint) {
    if (rig.joints.size() == max_joints) {
      malformed("it moves, and has more than " + std::to_string(max_joints) + " nodes and joints");
    }
    rig.joints.push_back(std::move(joint));
    return static_cast<std::uint16_t>(rig.joints.size() - 1);
  }

  void make_rig() {
    Rig rig;
    std::vector<std::string> given;
    given.reserve(document_.nodes.size());
    for (const Node& node : document_.nodes) given.push_back(name_of(document_, node));
    UniqueNames names;
    given = names.take_all(std::move(given), "node_");
    for (const int i : order_) {
      const Transform& rest = document_.nodes[i].transform;
      add_joint(rig, {given[i], placed_[i].parent < 0 ? -1 : placed_[placed_[i].parent].rank,
                      floats_of(rest.translation, i), floats_of(rest.rotation, i),
                      floats_of(rest.scale, i),
                      floats_of(inverse(placed_[i].world).value_or(identity), i)});
    }
    for (auto& [index, binding] : skeleton_.skins) {
      const std::optional<Affine> unbind = inverse(binding.world);
      if (!unbind) {
        malformed("the top joint of skins[" + std::to_string(index) +
                  "] has a bind matrix that cannot be inverted");
      }
      for (std::size_t k = 0; k < inverse_binds_[index].size(); ++k) {
        const int i = document_.skins[index].joints[k];
        const Affine inverse_bind = product(inverse_binds_[index][k], *unbind);
        // A joint has one bind matrix, so a skin that binds it in another pose gets a child of it.
        auto joint = static_cast<std::uint16_t>(placed_[i].rank);
        if (!nearly_identity(product(placed_[i].world, inverse_bind))) {
          const Matrix matrix = floats_of(inverse_bind, i);
          joint = add_joint(
              rig,
              {.name = names.take(given[i]), .parent = placed_[i].rank, .inverse_bind = matrix});
        }
        binding.joints.push_back(joint);
      }
    }
    rig.clips = read_clips(file_, skeleton_);
    skeleton_.rig = std::make_shared<const Rig>(std::move(rig));
  }

  File& file_;
  const Document& document_;
  Skeleton skeleton_;
  std::vector<int>& order_ = skeleton_.order;
  std::vector<Placed>& placed_ = skeleton_.nodes;
  std::map<int, std::vector<Affine>> inverse_binds_;  // by skin
  std::multimap<int, Role> roles_;                    // by node
};

// Keeps the strongest four in falling order.
void insert_influence(std::uint16_t* joints, float* weights, std::uint16_t joint, float weight) {
  for (std::size_t k = 0; k < 4; ++k) {
    if (weight <= weights[k]) continue;
    std::swap(weight, weights[k]);
    std::swap(joint, joints[k]);
  }
}

}  // namespace

Skeleton read_skeleton(File& file) {
  return SkeletonReader(file).read();
}

const std::string& name_of(const Document& document, const Node& node) {
  return node.name.empty() && node.mesh >= 0 ? document.meshes[node.mesh].name : node.name;
}

void add_influences(File& file, const Primitive& primitive, const Binding& skin,
                    billow::Mesh& mesh) {
  const std::map<std::string, int>& attributes = primitive.attributes;
  const std::uint64_t count = file.document().accessors[attributes.at("POSITION")].count;
  const std::size_t first = mesh.joints.size();
  mesh.joints.resize(first + 4 * count);
  mesh.weights.resize(first + 4 * count);
  for (int set = 0; attributes.contains("JOINTS_" + std::to_string(set)); ++set) {
    const std::string number = std::to_string(set);
    if (set == max_influence_sets)
      malformed("a primitive has more than " + number + " JOINTS sets");
    if (!attributes.contains("WEIGHTS_" + number)) {
      malformed("a primitive has JOINTS_" + number + " without WEIGHTS_" + number);
    }
    const std::vector<double> joints = file.read(attributes.at("JOINTS_" + number), count, 4);
    const std::vector<double> weights = file.read(attributes.at("WEIGHTS_" + number), count, 4);
    for (std::size_t i = 0; i < joints.size(); ++i) {
      const std::size_t row = first + i / 4 * 4;
      const bool known = joints[i] >= 0 && joints[i] < static_cast<double>(skin.joints.size());
      if (!(std::abs(weights[i]) <= max_magnitude)) {
        malformed("vertex " + std::to_string(row / 4) + " has a skin weight that is not finite");
      }
      if (!known && weights[i] > 0) {
        malformed("vertex " + std::to_string(row / 4) + " has a joint that is out of range: its " +
                  "skin has " + std::to_string(skin.joints.size()));
      }
      const std::uint16_t joint = skin.joints[known ? static_cast<std::size_t>(joints[i]) : 0];
      // As in three.js, a vertex without any weight follows the first joint that it lists.
      if (set == 0 && i % 4 == 0) mesh.joints[row] = joint;
      insert_influence(&mesh.joints[row], &mesh.weights[row], joint, narrowed(weights[i]));
    }
  }
  for (std::size_t row = first; row < mesh.weights.size(); row += 4) {
    float* const weights = &mesh.weights[row];
    if (weights[0] == 0) weights[0] = 1;
    const float sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (std::size_t k = 0; k < 4; ++k) {
      weights[k] /= sum;
      if (weights[k] == 0) mesh.joints[row + k] = 0;
    }
  }
}

}  // namespace billow::io::gltf
