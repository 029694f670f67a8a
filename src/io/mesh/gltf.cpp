// A glTF's default scene as one mesh: node after node, and primitive after primitive.
#include <numeric>

#include "mesh/gltf_rig.hpp"
#include "mesh/model.hpp"

namespace billow::io {
namespace gltf {
namespace {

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

class Assembler {
 public:
  explicit Assembler(const std::filesystem::path& path)
      : file_(path), document_(file_.document()), skeleton_(read_skeleton(file_)) {}

  Model read(const std::string& part) && {
    std::vector<bool> inside;  // the part, by rank
    for (const int i : skeleton_.order) {
      const int parent = placed_[i].parent < 0 ? -1 : placed_[placed_[i].parent].rank;
      const std::string& name = name_of(document_, document_.nodes[i]);
      model_.labels.push_back({name, parent});
      inside.push_back(part.empty() || name == part || (parent >= 0 && inside[parent]));
    }
    const auto wanted = [&](const Placed& node) -> bool { return inside[node.rank]; };
    std::vector<std::size_t> nodes;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      const int mesh = document_.nodes[i].mesh;
      if (!placed_[i].in_scene || mesh < 0 || document_.meshes[mesh].primitives.empty()) continue;
      nodes.push_back(i);
      if (wanted(placed_[i])) measure(document_.nodes[i]);
    }
    allocate();
    for (const std::size_t i : nodes) {
      if (wanted(placed_[i])) {
        add_node(document_.nodes[i], placed_[i]);
      } else {
        model_.runs.push_back({placed_[i].rank, model_.triangle_count(), {}, true});
      }
    }
    model_.mesh.rig = skeleton_.rig;
    model_.split_seams = true;
    model_.v_down = true;
    model_.files = file_.linked_files();
    return std::move(model_);
  }

 private:
  // Where in the mesh each set of attributes starts, since primitives may share their vertices.
  using Vertices = std::pair<std::map<std::string, int>, std::vector<Target>>;
  using Starts = std::map<Vertices, std::size_t>;

  static Vertices vertices_of(const Primitive& primitive) {
    return {primitive.attributes, primitive.targets};
  }

  [[nodiscard]] std::span<const double> morph_weights(const Node& node) const {
    return node.weights.empty() ? document_.meshes[node.mesh].weights : node.weights;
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
      const bool is_new = starts.emplace(vertices_of(primitive), 0).second;
      const std::uint64_t vertices = is_new ? accessor(positions).count : 0;
      vertices_ += vertices;
      triangles_ += triangle_count(primitive);
      check_size(vertices_, triangles_);
      claim(primitive, vertices, morph_weights(node));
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

  // An accessor takes time to reach even if it is short.
  void claim(const Primitive& primitive, std::uint64_t vertices, std::span<const double> weights) {
    constexpr std::uint64_t overhead = 16;
    file_.claim(3 * triangle_count(primitive) + primitive.targets.size());
    for (const auto& [name, index] : primitive.attributes) {
      file_.claim(overhead + name.size() + vertices * accessor(index).columns);
    }
    for (std::size_t k = 0; k < std::min(weights.size(), primitive.targets.size()); ++k) {
      for (const int shift : {primitive.targets[k].positions, primitive.targets[k].normals}) {
        if (weights[k] == 0 || shift < 0) continue;
        // This counts its buffer among what the files hold.
        if (accessor(shift).source.view >= 0) file_.check(shift);
        file_.claim(overhead + 3 * vertices);
      }
    }
  }

  void allocate() {
    // Every vertex gets each channel, even if only one primitive has it.
    file_.claim(vertices_ * model_.channels.size());
    const std::size_t columns = (skeleton_.rig ? 14 : 8) + model_.channels.size();
    require_host_memory(4 * (vertices_ * columns + 3 * triangles_));
    model_.mesh.positions.reserve(3 * vertices_);
    model_.mesh.triangles.reserve(3 * triangles_);
    if (has_uvs_) model_.mesh.uvs.resize(2 * vertices_);
    for (auto& [name, values] : model_.channels) {
      // A colour without an alpha is opaque.
      values.resize(vertices_, name == "alpha" || name.ends_with(".alpha") ? 1 : 0);
    }
  }

  void add_node(const Node& node, const Placed& place) {
    const Mesh& mesh = document_.meshes[node.mesh];
    Starts starts;
    for (const Primitive& primitive : mesh.primitives) {
      // A skinned mesh ignores its own node.
      const Binding* const skin =
          node.skin >= 0 && primitive.weighted() ? &skeleton_.skins.at(node.skin) : nullptr;
      const Affine& matrix = skin != nullptr ? skin->world : place.world;
      const auto [start, is_new] = starts.emplace(vertices_of(primitive), model_.vertex_count());
      if (is_new) {
        add_attributes(primitive);
        add_normals(primitive, matrix, morph_weights(node));
        add_positions(primitive, matrix, morph_weights(node));
        if (skin != nullptr) add_influences(file_, primitive, *skin, model_.mesh);
        if (skeleton_.rig) follow_joint(place.rank);
      }
      model_.runs.push_back({.label = place.rank,
                             .first = model_.triangle_count(),
                             .material = primitive.material,
                             .coloured = primitive.attributes.contains("COLOR_0")});
      add_triangles(primitive, start->second, determinant(matrix) < 0);
    }
  }

  // For the vertices that have no joints yet.
  void follow_joint(int joint) {
    billow::Mesh& mesh = model_.mesh;
    while (mesh.joints.size() < 4 * model_.vertex_count()) {
      mesh.joints.insert(mesh.joints.end(), {static_cast<std::uint16_t>(joint), 0, 0, 0});
      mesh.weights.insert(mesh.weights.end(), {1, 0, 0, 0});
    }
  }

  // An attribute of three columns, with each morph target's share of it.
  std::vector<double> read_morphed(const Primitive& primitive, const std::string& name,
                                   int Target::* member, std::span<const double> weights) {
    const std::uint64_t count = accessor(primitive.attributes.at("POSITION")).count;
    std::vector<double> rows = file_.read(primitive.attributes.at(name), count, 3);
    for (std::size_t k = 0; k < std::min(weights.size(), primitive.targets.size()); ++k) {
      if (weights[k] == 0 || primitive.targets[k].*member < 0) continue;
      const std::vector<double> shift = file_.read(primitive.targets[k].*member, count, 3);
      for (std::size_t i = 0; i < rows.size(); ++i) rows[i] += weights[k] * shift[i];
    }
    return rows;
  }

  void add_positions(const Primitive& primitive, const Affine& m, std::span<const double> weights) {
    const std::vector<double> p = read_morphed(primitive, "POSITION", &Target::positions, weights);
    for (std::size_t i = 0; i < p.size(); i += 3) {
      for (std::size_t k = 0; k < 3; ++k) {
        model_.mesh.positions.push_back(
            narrowed(m[k] * p[i] + m[4 + k] * p[i + 1] + m[8 + k] * p[i + 2] + m[12 + k]));
      }
    }
  }

  // For the vertices that come next, as is the following.
  void add_normals(const Primitive& primitive, const Affine& matrix,
                   std::span<const double> weights) {
    if (!primitive.attributes.contains("NORMAL")) return;
    const std::vector<double> n = read_morphed(primitive, "NORMAL", &Target::normals, weights);
    // Normals take the inverse's transpose.
    const Affine m = inverse(matrix).value_or(Affine{});
    model_.normals.resize(3 * vertices_);
    float* out = model_.normals.data() + 3 * model_.vertex_count();
    for (std::size_t i = 0; i < n.size(); i += 3) {
      for (std::size_t k = 0; k < 12; k += 4) {
        *out++ = narrowed(m[k] * n[i] + m[k + 1] * n[i + 1] + m[k + 2] * n[i + 2]);
      }
    }
  }

  void add_attributes(const Primitive& primitive) {
    const std::size_t first = model_.vertex_count();
    const std::uint64_t count = accessor(primitive.attributes.at("POSITION")).count;
    for (const auto& [name, index] : primitive.attributes) {
      if (name == "TEXCOORD_0") {
        std::ranges::transform(file_.read(index, count, 2), model_.mesh.uvs.data() + 2 * first,
                               narrowed);
      }
      const std::vector<std::string> names = channel_names(name, accessor(index).columns);
      if (names.empty()) continue;
      const std::vector<double> rows = file_.read(index, count, names.size());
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
    std::vector<double> corners = file_.read(primitive.indices, indices.count, 1);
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
  Skeleton skeleton_;
  const std::vector<Placed>& placed_ = skeleton_.nodes;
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
