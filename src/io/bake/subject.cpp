#include "bake/subject.hpp"

#include <cmath>

#include "bake/text.hpp"
#include "billow/look.hpp"
#include "mesh/model.hpp"
#include "mesh/unique_names.hpp"

namespace billow::io {
namespace {

// A collider without normals of its own has an edge where a face leans more than 40° from them.
constexpr double crease_cosine = 0.766;

// Times twice its area.
Float3 face_normal(std::span<const float> positions, const std::uint32_t* corners) {
  const auto edge = [&](std::size_t corner, std::size_t axis) {
    return positions[3 * std::size_t{corners[corner]} + axis % 3] -
           positions[3 * std::size_t{corners[0]} + axis % 3];
  };
  const auto along = [&](std::size_t k) {
    return edge(1, k + 1) * edge(2, k + 2) - edge(1, k + 2) * edge(2, k + 1);
  };
  return {along(0), along(1), along(2)};
}

// The cosine between the normals of a corner's face and of its vertex.
double lean_of(const Subject& subject, std::size_t corner) {
  const std::vector<std::uint32_t>& corners = subject.mesh->triangles;
  const Float3 face = face_normal(subject.positions, &corners[corner / 3 * 3]);
  const float* const n = &subject.normals[3 * std::size_t{corners[corner]}];
  const double length = std::hypot(face[0], face[1], face[2]);
  return length > 0 ? (face[0] * n[0] + face[1] * n[1] + face[2] * n[2]) / length : 1;
}

bool has_own_normal(const Subject& subject, std::size_t vertex) {
  if (subject.file == nullptr || subject.file->model().normals.empty()) return false;
  const float* const n = &subject.file->model().normals[3 * vertex];
  return std::isnormal(std::hypot(n[0], n[1], n[2]));
}

// Only its faces and UVs. They face +z.
SharedMesh mesh_of(const LatticeDef& def) {
  const std::uint32_t cols = def.cols;
  const std::uint32_t rows = def.rows;
  Mesh mesh{std::vector<float>(std::size_t{3} * cols * rows), {}};
  for (std::uint32_t y = 0; y < rows; ++y) {
    for (std::uint32_t x = 0; x < cols; ++x) {
      mesh.uvs.insert(mesh.uvs.end(), {static_cast<float>(x / (cols - 1.0)),
                                       static_cast<float>(1 - y / (rows - 1.0))});
      if (x == 0 || y == 0) continue;
      const std::uint32_t a = (y - 1) * cols + x - 1;
      const std::uint32_t c = a + cols;
      mesh.triangles.insert(mesh.triangles.end(), {a, c, a + 1, a + 1, c, c + 1});
    }
  }
  return std::make_shared<const Mesh>(std::move(mesh));
}

// What a viewer calls the body.
std::string name_of(const SceneBody& body) {
  const auto* collider = std::get_if<ColliderDef>(&body.def);
  if (collider != nullptr && !collider->name.empty()) return collider->name;
  const auto builtin = body.builtins.find("mesh");
  if (builtin != body.builtins.end()) return builtin->second.name;
  if (!body.mesh) return std::string(kind_name(body.def));
  return body.mesh->part().empty() ? body.mesh->files()[0].stem().string() : body.mesh->part();
}

void pose_at_rest(Subject& collider) {
  collider.positions = collider.mesh->positions;
  collider.normals = smooth_normals(collider.positions, collider.mesh->triangles);
  for (std::size_t i = 0; i < collider.vertex_count(); ++i) {
    if (!has_own_normal(collider, i)) continue;
    std::copy_n(&collider.file->model().normals[3 * i], 3, &collider.normals[3 * i]);
  }
  normalize(collider.normals);
}

}  // namespace

std::vector<float> Subject::uvs(bool v_down) const {
  std::vector<float> result = mesh->uvs;
  if (v_down == (file != nullptr && file->model().v_down)) return result;
  for (std::size_t i = 1; i < result.size(); i += 2) result[i] = 1 - result[i];
  return result;
}

std::map<int, std::vector<std::uint32_t>> Subject::triangles_by_material() const {
  std::map<int, std::vector<std::uint32_t>> triangles;
  for (std::uint32_t i = 0; i < materials.size(); ++i) triangles[materials[i]].push_back(i);
  return triangles;
}

std::vector<Subject> subjects_of(const Scene& scene, bool colliders) {
  std::vector<Subject> subjects;
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const SceneBody& body = scene.bodies[i];
    const auto* collider = std::get_if<ColliderDef>(&body.def);
    Subject subject{.body = i, .collider = collider != nullptr, .name = printable(name_of(body))};
    if (const auto* cloth = std::get_if<ClothDef>(&body.def)) subject.mesh = mesh_of(*cloth);
    if (const auto* lattice = std::get_if<LatticeDef>(&body.def)) subject.mesh = mesh_of(*lattice);
    if (subject.collider && colliders && collider->shape == Shape::mesh)
      subject.mesh = collider->mesh;
    if (!subject.mesh) continue;
    for (const std::optional<MeshFile>* file : {&body.mesh, &body.detail}) {
      if (*file && (*file)->mesh() == subject.mesh) subject.file = &**file;
    }
    for (const char* channel : colour_channels) {
      subject.painted |= body.pins.channel == channel || body.distances.name == channel;
    }
    if (subject.collider) pose_at_rest(subject);
    subjects.push_back(std::move(subject));
  }
  std::ranges::stable_partition(subjects, [](const Subject& each) { return !each.collider; });
  UniqueNames names;
  for (Subject& subject : subjects) subject.name = names.take(subject.name);
  return subjects;
}

void find_reversed_triangles(Subject& subject) {
  subject.reversed.clear();
  for (std::size_t i = 0; i < subject.mesh->triangles.size(); i += 3) {
    subject.reversed.push_back(
        lean_of(subject, i) + lean_of(subject, i + 1) + lean_of(subject, i + 2) < 0);
  }
}

void choose_materials(Subject& subject, const SceneBody& body, MaterialReader& reader) {
  MaterialUse use{.file = subject.file,
                  .has_uvs = !subject.mesh->uvs.empty(),
                  .two_sided = subject.two_sided,
                  .plain_name = std::string(kind_name(body.def)),
                  .plain_colour = subject.collider ? look::collider : look::spring_rest};
  if (const auto* cloth = std::get_if<ClothDef>(&body.def)) {
    use.plain_name = std::get<std::string>(get_parameter(body.def, "fabric"));
    use.plain_colour = look::fabric_colour(cloth->fabric);
  }
  const std::size_t triangles = subject.mesh->triangles.size() / 3;
  if (subject.file != nullptr) {
    const Model& model = subject.file->model();
    for (const Run& run : model.runs) {
      const std::size_t end = model.end_of(run);
      use.material = run.material;
      if (run.first < end) subject.materials.resize(end, reader.add(use));
    }
  }
  use.material = -1;
  if (subject.materials.size() < triangles) subject.materials.resize(triangles, reader.add(use));
}

std::vector<float> smooth_normals(std::span<const float> positions,
                                  std::span<const std::uint32_t> triangles) {
  std::vector<float> normals(positions.size());
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    const Float3 face = face_normal(positions, &triangles[i]);
    for (const std::size_t vertex : triangles.subspan(i, 3)) {
      for (std::size_t k = 0; k < 3; ++k) normals[3 * vertex + k] += face[k];
    }
  }
  return normals;
}

void normalize(std::span<float> normals) {
  for (std::size_t i = 0; i < normals.size(); i += 3) {
    const std::array<double, 3> n{normals[i], normals[i + 1], normals[i + 2]};
    const double length = std::sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    for (std::size_t k = 0; k < 3; ++k) {
      normals[i + k] = static_cast<float>(std::isnormal(length) ? n[k] / length : k == 1 ? 1 : 0);
    }
  }
}

SplitVertices::SplitVertices(const Subject& subject, bool by_uv)
    : mesh_(subject.mesh), copies_(subject.vertex_count()), corners_(mesh_->triangles) {
  for (std::uint32_t i = 0; i < copies_.size(); ++i) copies_[i].vertex = i;
  std::vector<bool> used(copies_.size());
  std::map<Copy, std::uint32_t> further;
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    Copy copy{corners_[i]};
    if (by_uv && subject.has_corner_uvs()) copy.uv = {mesh_->uvs[2 * i], mesh_->uvs[2 * i + 1]};
    if (!subject.reversed.empty() && subject.reversed[i / 3]) copy.normal = reversed;
    if (subject.collider && !has_own_normal(subject, copy.vertex) &&
        lean_of(subject, i) < crease_cosine) {
      copy.normal = static_cast<int>(i / 3);
    }
    if (!used[copy.vertex]) copies_[copy.vertex] = copy;
    used[copy.vertex] = true;
    if (copies_[copy.vertex] == copy) continue;
    const auto [found, is_new] = further.try_emplace(copy, copies_.size());
    if (is_new) copies_.push_back(copy);
    corners_[i] = found->second;
  }
}

std::vector<float> SplitVertices::uvs(const Subject& subject, bool v_down) const {
  const std::vector<float> given = subject.uvs(v_down);
  if (!subject.has_corner_uvs()) return gather(given, 2);
  std::vector<float> result(2 * size());
  for (std::size_t i = 0; i < corners_.size(); ++i) {
    std::copy_n(&given[2 * i], 2, &result[2 * std::size_t{corners_[i]}]);
  }
  return result;
}

std::vector<float> SplitVertices::normals(std::span<const float> positions,
                                          const std::vector<float>& normals) const {
  std::vector<float> result = gather(normals, 3);
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    const std::span<float> normal = std::span(result).subspan(3 * i, 3);
    if (copies_[i].normal == reversed) {
      for (float& number : normal) number = -number;
    } else if (copies_[i].normal != smooth) {
      const std::size_t triangle = copies_[i].normal;
      std::ranges::copy(face_normal(positions, &mesh_->triangles[3 * triangle]), normal.begin());
      normalize(normal);
    }
  }
  return result;
}

}  // namespace billow::io
