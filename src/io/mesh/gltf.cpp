// A glTF's default scene as one mesh: node after node, and primitive after primitive.
#include <numeric>

#include "mesh/gltf_document.hpp"
#include "mesh/model.hpp"

namespace billow::io {
namespace gltf {
namespace {

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix result{};
  for (std::size_t i = 0; i < 16; ++i) {
    for (std::size_t k = 0; k < 4; ++k) result[i] += a[4 * k + i % 4] * b[i / 4 * 4 + k];
  }
  return result;
}

bool mirrors(const Matrix& m) {
  return m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) +
             m[2] * (m[4] * m[9] - m[5] * m[8]) <
         0;
}

// The channel of each column of an attribute; none for one that is not painted.
std::vector<std::string> channel_names(const std::string& attribute, std::size_t columns) {
  const bool colour = attribute.starts_with("COLOR_");
  if ((!colour && !attribute.starts_with('_')) || columns > 4) return {};
  if (columns == 1) return {attribute};
  std::vector<std::string> names;
  for (std::size_t i = 0; i < columns; ++i) {
    const std::string column = colour ? colour_channels[i] : std::string(1, "xyzw"[i]);
    names.push_back(attribute == "COLOR_0" ? column : attribute + '.' + column);
  }
  return names;
}

// A node's place in the tree.
struct Placed {
  Matrix world = identity;
  int parent = -1;
  int label = -1;  // lower than its children's
  bool in_scene = false;
};

class Assembler {
 public:
  explicit Assembler(const std::filesystem::path& path)
      : file_(path), document_(file_.document()), placed_(document_.nodes.size()) {}

  Model read(const std::string& part) && {
    place_nodes();
    const std::vector<bool> inside = labels_under(model_.labels, part);
    const auto wanted = [&](const Placed& node) { return part.empty() || inside[node.label]; };
    std::vector<std::size_t> nodes;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      const int mesh = document_.nodes[i].mesh;
      if (!placed_[i].in_scene || mesh < 0 || document_.meshes[mesh].primitives.empty()) continue;
      nodes.push_back(i);
      if (wanted(placed_[i])) measure(document_.nodes[i]);
    }
    allocate();
    for (const std::size_t i : nodes) {
      model_.runs.push_back({placed_[i].label, model_.triangle_count(), {}, !wanted(placed_[i])});
      if (wanted(placed_[i])) add_node(document_.nodes[i], placed_[i].world);
    }
    model_.files = file_.linked_files();
    return std::move(model_);
  }

 private:
  // Where in the mesh each set of attributes starts, since primitives may share their vertices.
  using Starts = std::map<std::map<std::string, int>, std::size_t>;

  void place_nodes() {
    const std::vector<Node>& nodes = document_.nodes;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (const int child : nodes[i].children) {
        if (placed_[child].parent >= 0) {
          malformed("nodes[" + std::to_string(child) + "] has two parents");
        }
        placed_[child].parent = static_cast<int>(i);
      }
    }
    for (const int root : document_.scene.value_or(std::vector<int>()))
      placed_[root].in_scene = true;
    std::vector<int> order;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (placed_[i].parent < 0) order.push_back(static_cast<int>(i));
    }
    for (std::size_t i = 0; i < order.size(); ++i) {
      const Node& node = nodes[order[i]];
      Placed& own = placed_[order[i]];
      const Placed above =
          own.parent < 0 ? Placed{.in_scene = !document_.scene} : placed_[own.parent];
      own = {product(above.world, node.local), own.parent, static_cast<int>(i),
             own.in_scene || above.in_scene};
      const bool nameless = node.name.empty() && node.mesh >= 0;
      model_.labels.push_back(
          {nameless ? document_.meshes[node.mesh].name : node.name, above.label});
      order.insert(order.end(), node.children.begin(), node.children.end());
    }
    if (order.size() < nodes.size()) malformed("its nodes form a loop");
  }

  [[nodiscard]] const Accessor& accessor(int index) const { return document_.accessors[index]; }

  [[nodiscard]] std::uint64_t corner_count(const Primitive& primitive) const {
    return accessor(primitive.indices < 0 ? primitive.attributes.at("POSITION") : primitive.indices)
        .count;
  }

  [[nodiscard]] std::uint64_t triangle_count(const Primitive& primitive) const {
    const std::uint64_t corners = corner_count(primitive);
    if (corners < 3) return 0;
    return primitive.mode == Mode::triangles ? corners / 3 : corners - 2;
  }

  // Adds up the sizes, so that a file that only claims to be large is refused before it is read.
  void measure(const Node& node) {
    if (node.instanced) malformed("it uses EXT_mesh_gpu_instancing, which Billow does not read");
    Starts starts;
    for (const Primitive& primitive : document_.meshes[node.mesh].primitives) {
      const int positions = primitive.attributes.at("POSITION");
      if (primitive.draco && accessor(positions).source.view < 0) {
        malformed(
            "it is compressed with Draco (KHR_draco_mesh_compression), which Billow does not read; "
            "export it without compression");
      }
      file_.check(positions);
      if (primitive.indices >= 0) file_.check(primitive.indices);
      if (primitive.mode == Mode::triangles && corner_count(primitive) % 3 != 0) {
        malformed("a list of triangles has " + std::to_string(corner_count(primitive)) +
                  " corners");
      }
      if (starts.emplace(primitive.attributes, 0).second) vertices_ += accessor(positions).count;
      triangles_ += triangle_count(primitive);
      check_size(vertices_, triangles_);
      if (++primitives_ > max_gltf_primitives) {
        malformed("its nodes place more than " + std::to_string(max_gltf_primitives) +
                  " primitives");
      }
      for (const auto& [name, index] : primitive.attributes) {
        has_uvs_ = has_uvs_ || name == "TEXCOORD_0";
        for (const std::string& channel : channel_names(name, accessor(index).columns)) {
          model_.channels.try_emplace(channel);
        }
      }
      if (model_.channels.size() > max_mesh_channels) {
        malformed("it has more than " + std::to_string(max_mesh_channels) + " painted channels");
      }
    }
  }

  void allocate() {
    require_host_memory(4 * (vertices_ * (5 + model_.channels.size()) + 3 * triangles_));
    model_.mesh.positions.reserve(3 * vertices_);
    model_.mesh.triangles.reserve(3 * triangles_);
    if (has_uvs_) model_.mesh.uvs.resize(2 * vertices_);
    for (auto& [name, values] : model_.channels) values.resize(vertices_);
  }

  std::vector<double> rows_of(int index, std::uint64_t count, std::size_t columns) {
    if (accessor(index).count != count || accessor(index).columns != columns) {
      malformed("accessors[" + std::to_string(index) + "] must have " + std::to_string(count) +
                " rows of " + std::to_string(columns) + " numbers");
    }
    return file_.read(index);
  }

  // A skinned mesh ignores its own node. In the bind pose every joint gives the same matrix; the
  // top one is asked, because it keeps that pose even where the file bends the joints below it.
  const Matrix& bind_matrix(int index) {
    const auto [found, is_new] = bind_matrices_.try_emplace(index, identity);
    Matrix& matrix = found->second;
    if (!is_new) return matrix;
    const Skin& skin = document_.skins[index];
    if (skin.joints.empty()) malformed("skins[" + std::to_string(index) + "] has no joints");
    const auto top =
        std::ranges::min_element(skin.joints, {}, [&](int joint) { return placed_[joint].label; });
    if (skin.inverse_binds >= 0) {
      file_.check(skin.inverse_binds);
      const std::uint64_t count =
          std::max<std::uint64_t>(accessor(skin.inverse_binds).count, skin.joints.size());
      const std::vector<double> matrices = rows_of(skin.inverse_binds, count, 16);
      std::copy_n(&matrices[16 * (top - skin.joints.begin())], 16, matrix.begin());
    }
    return matrix = product(placed_[*top].world, matrix);
  }

  void add_node(const Node& node, const Matrix& world) {
    const Mesh& mesh = document_.meshes[node.mesh];
    Starts starts;
    for (const Primitive& primitive : mesh.primitives) {
      const bool skinned = node.skin >= 0 && primitive.attributes.contains("JOINTS_0");
      const Matrix& matrix = skinned ? bind_matrix(node.skin) : world;
      const auto [start, is_new] = starts.emplace(primitive.attributes, model_.vertex_count());
      if (is_new) {
        add_attributes(primitive);
        add_positions(primitive, matrix, node.weights.empty() ? mesh.weights : node.weights);
      }
      add_triangles(primitive, start->second, mirrors(matrix));
    }
  }

  void add_positions(const Primitive& primitive, const Matrix& m, std::span<const double> weights) {
    const int index = primitive.attributes.at("POSITION");
    const std::uint64_t count = accessor(index).count;
    std::vector<double> p = rows_of(index, count, 3);
    for (std::size_t k = 0; k < std::min(weights.size(), primitive.targets.size()); ++k) {
      if (weights[k] == 0 || primitive.targets[k] < 0) continue;
      const std::vector<double> shift = rows_of(primitive.targets[k], count, 3);
      for (std::size_t i = 0; i < p.size(); ++i) p[i] += weights[k] * shift[i];
    }
    for (std::size_t i = 0; i < p.size(); i += 3) {
      for (std::size_t k = 0; k < 3; ++k) {
        model_.mesh.positions.push_back(
            narrowed(m[k] * p[i] + m[4 + k] * p[i + 1] + m[8 + k] * p[i + 2] + m[12 + k]));
      }
    }
  }

  // For the vertices that come next.
  void add_attributes(const Primitive& primitive) {
    const std::size_t first = model_.vertex_count();
    const std::uint64_t count = accessor(primitive.attributes.at("POSITION")).count;
    for (const auto& [name, index] : primitive.attributes) {
      if (name == "TEXCOORD_0") {
        std::ranges::transform(rows_of(index, count, 2), model_.mesh.uvs.data() + 2 * first,
                               narrowed);
      }
      const std::vector<std::string> names = channel_names(name, accessor(index).columns);
      if (names.empty()) continue;
      const std::vector<double> rows = rows_of(index, count, names.size());
      for (std::size_t k = 0; k < names.size(); ++k) {
        std::vector<float>& values = model_.channels[names[k]];
        for (std::size_t i = 0; i < count; ++i)
          values[first + i] = narrowed(rows[i * names.size() + k]);
      }
    }
  }

  std::vector<double> corners_of(const Primitive& primitive) {
    if (primitive.indices < 0) {
      std::vector<double> corners(corner_count(primitive));
      std::iota(corners.begin(), corners.end(), 0.0);
      return corners;
    }
    const std::string name = "accessors[" + std::to_string(primitive.indices) + ']';
    const Accessor& indices = accessor(primitive.indices);
    if (indices.normalized || indices.source.format.full == 1) {
      malformed(name + " must hold whole numbers");
    }
    std::vector<double> corners = rows_of(primitive.indices, indices.count, 1);
    const std::uint64_t vertices = accessor(primitive.attributes.at("POSITION")).count;
    for (const double corner : corners) {
      if (corner >= 0 && corner < static_cast<double>(vertices)) continue;
      malformed("index " + std::to_string(static_cast<std::int64_t>(corner)) + " in " + name +
                " is out of range: its primitive has " + std::to_string(vertices) + " vertices");
    }
    return corners;
  }

  void add_triangles(const Primitive& primitive, std::size_t first, bool mirrored) {
    const std::vector<double> corners = corners_of(primitive);
    for (std::size_t i = 0, count = triangle_count(primitive); i < count; ++i) {
      std::array<std::size_t, 3> at{3 * i, 3 * i + 1, 3 * i + 2};
      if (primitive.mode == Mode::strip) at = {i, i + 1 + i % 2, i + 2 - i % 2};
      if (primitive.mode == Mode::fan) at = {i + 1, i + 2, 0};
      if (mirrored) std::swap(at[1], at[2]);
      for (const std::size_t corner : at) {
        model_.mesh.triangles.push_back(first + static_cast<std::uint32_t>(corners[corner]));
      }
    }
  }

  File file_;
  const Document& document_;
  std::vector<Placed> placed_;
  std::map<int, Matrix> bind_matrices_;  // by skin
  std::uint64_t vertices_ = 0;
  std::uint64_t triangles_ = 0;
  std::size_t primitives_ = 0;
  bool has_uvs_ = false;
  Model model_;
};

}  // namespace
}  // namespace gltf

Model read_gltf(const std::filesystem::path& file, const std::string& part) {
  return gltf::Assembler(file).read(part);
}

}  // namespace billow::io
