// What follows any format's reader: checks, triangulation, the part, and its groups.
#include "billow/io/mesh_file.hpp"

#include <cmath>
#include <new>
#include <numeric>
#include <utility>

#include "accents.hpp"
#include "draft.hpp"
#include "input_file.hpp"
#include "mesh/parts.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;

Model read_model(const fs::path& file, const std::string& part) {
  const std::string ending = ending_of(file);
  if (ending == ".gltf" || ending == ".glb") return read_gltf(file, composed(part));
  if (ending != ".obj" && ending != ".ply") {
    malformed("a mesh's name must end in .obj, .gltf, .glb or .ply");
  }
  const std::string bytes = read_bytes(file, 0, size_of(file));
  return ending == ".obj" ? read_obj(bytes) : read_ply(bytes);
}

// `known` is sorted.
template <class Names>
std::string no_such(const std::string& what, const std::string& name, const Names& known) {
  constexpr std::size_t most = 60;
  const std::vector<std::string_view> names(known.begin(), known.end());
  std::string text = "it has no " + what + ' ' + in_quotes(name);
  if (names.empty()) return text + ", nor any other";
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    text += (i == 0 ? "; it has " : ", ") + in_quotes(names[i]);
  }
  if (names.size() <= most) return text;
  return text + " and " + std::to_string(names.size() - most) + " more, of which the nearest is " +
         in_quotes(nearest_name(name, names));
}

void check_mesh(const Model& model) {
  if (model.mesh.triangles.empty()) malformed("it has no triangles");
  const std::vector<float>& positions = model.mesh.positions;
  const auto bad =
      std::ranges::find_if(positions, [](float x) { return !(std::abs(x) <= max_magnitude); });
  if (bad == positions.end()) return;
  malformed("vertex " + std::to_string((bad - positions.begin()) / 3) +
            " has a coordinate that is " + (std::isnan(*bad) ? "NaN" : "infinite or beyond ±1e9"));
}

// Puts the file's name in front of any failure.
template <class Work>
void about_file(const std::string& name, Work work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error(error.kind(), name + ": " + error.what(), error.key());
  } catch (const std::bad_alloc&) {
    throw Error(ErrorKind::out_of_memory, name + ": it does not fit in memory");
  }
}

void settle_uvs(Model& model) {
  Mesh& mesh = model.mesh;
  // A Mesh with as many corners as vertices is taken to have the corners' UVs.
  if (!model.corner_uvs && mesh.uvs.size() == 2 * mesh.triangles.size()) {
    model.corner_uvs = true;
    const std::vector<float> of_vertices = mesh.uvs;
    for (std::size_t i = 0; i < mesh.uvs.size(); ++i) {
      mesh.uvs[i] = of_vertices[std::size_t{2} * mesh.triangles[i / 2] + i % 2];
    }
  }
  // Unwrapping a face without area gives NaN, which is no reason to refuse the cloth.
  std::ranges::replace_if(mesh.uvs, [](float x) { return !(std::abs(x) <= max_magnitude); }, 0.0F);
}

}  // namespace

// A whole file, or a part of one.
struct MeshFile::Contents {
  // The deleter of a mesh that lies in one, by which of() finds it again.
  struct Keeper {
    std::shared_ptr<const Contents> contents;
    void operator()(const Mesh* /*mesh*/) { contents.reset(); }
  };

  Model model{};
  Runs runs{};  // of the whole
  // Of a whole file.
  std::string name{};  // as the caller spelled it
  PartIndex index{};
  // Of a part.
  std::shared_ptr<const Contents> source{};
  std::vector<std::uint32_t> origins{};
  std::string part{};
  std::vector<std::string> without{};

  [[nodiscard]] const Contents& whole() const { return source ? *source : *this; }

  // It is of the whole. One that was not read is outside the part that was asked for.
  [[nodiscard]] bool has_faces(std::size_t place) const {
    const Run& run = whole().model.runs[place];
    return run.unread || run.first < whole().model.end_of(run);
  }

  [[nodiscard]] std::set<std::string_view> parts() const {
    Runs faced = runs;
    std::erase_if(faced, [&](std::size_t run) { return !has_faces(run); });
    return names_over(whole().model, faced);
  }

  // Throws unless they have faces.
  [[nodiscard]] Runs runs_under(const std::string& label, const char* key) const {
    Runs under = whole().index.runs_under(composed(label));
    std::erase_if(under, [&](std::size_t run) { return !std::ranges::binary_search(runs, run); });
    if (std::ranges::any_of(under, [&](std::size_t run) { return has_faces(run); })) return under;
    throw Error(ErrorKind::bad_input, no_such("part", label, parts()), key);
  }

  // Adds those that a run of the whole has here.
  void add_vertices(std::size_t run, Indices& vertices) const {
    for (const std::uint32_t vertex : whole().model.runs[run].vertices) {
      const auto found = std::ranges::lower_bound(origins, vertex);
      if (source && (found == origins.end() || *found != vertex)) continue;
      vertices.push_back(static_cast<int>(source ? found - origins.begin() : vertex));
    }
  }
};

MeshFile::MeshFile(const fs::path& file, const std::string& part) {
  // Its message has the name already.
  size_of(file);
  about_file(file.string(), [&] {
    Contents whole{.model = read_model(file, part), .name = file.string()};
    Model& model = whole.model;
    whole.index = PartIndex(model);
    whole.runs.resize(model.runs.size());
    std::iota(whole.runs.begin(), whole.runs.end(), 0);
    // A glTF without the part was not read, which is no fault of its mesh.
    if (!part.empty()) std::ignore = whole.runs_under(part, "part");
    check_mesh(model);
    triangulate_polygons(model);
    list_vertices_of_runs(model);
    model.files.insert(model.files.begin(), fs::absolute(file));
    *this = MeshFile(std::move(whole));
  });
  *this = select(part);
}

MeshFile::MeshFile(Contents contents) {
  settle_uvs(contents.model);
  contents_ = std::make_shared<const Contents>(std::move(contents));
  mesh_ = SharedMesh(&contents_->model.mesh, Contents::Keeper{contents_});
}

std::optional<MeshFile> MeshFile::of(const SharedMesh& mesh) {
  const auto* keeper = std::get_deleter<Contents::Keeper>(mesh);
  if (keeper == nullptr) return std::nullopt;
  return MeshFile(keeper->contents, mesh);
}

MeshFile MeshFile::select(const std::string& part, std::span<const std::string> without) const {
  if (part.empty() && without.empty()) return *this;
  const Contents& from = *contents_;
  Contents kept;
  kept.source = from.source ? from.source : contents_;
  kept.part = part.empty() ? from.part : part;
  kept.without = from.without;
  kept.without.insert(kept.without.end(), without.begin(), without.end());
  about_file(from.whole().name, [&] {
    kept.runs = part.empty() ? from.runs : from.runs_under(part, "part");
    std::set<std::size_t> outside;
    for (const std::string& name : without) {
      const Runs runs = from.runs_under(name, "without");
      outside.insert(runs.begin(), runs.end());
    }
    std::erase_if(kept.runs, [&](std::size_t run) { return outside.contains(run); });
    if (std::ranges::none_of(kept.runs, [&](std::size_t run) { return from.has_faces(run); }))
      throw Error(ErrorKind::bad_input, "no triangles remain without those parts", "without");
    kept.model = subset(from.whole().model, kept.runs, kept.origins);
  });
  return MeshFile(std::move(kept));
}

const std::string& MeshFile::part() const {
  return contents_->part;
}

const std::vector<std::string>& MeshFile::without() const {
  return contents_->without;
}

std::vector<std::string> MeshFile::parts() const {
  const std::set<std::string_view> names = contents_->parts();
  return {names.begin(), names.end()};
}

Indices MeshFile::group(const std::string& name) const {
  const Contents& whole = contents_->whole();
  Indices vertices;
  for (const std::size_t run : whole.index.runs_under(composed(name)))
    contents_->add_vertices(run, vertices);
  if (vertices.empty()) {
    Runs near = whole.runs;
    std::erase_if(near, [&](std::size_t run) {
      vertices.clear();
      contents_->add_vertices(run, vertices);
      return vertices.empty();
    });
    malformed(whole.name + ": " + no_such("group", name, names_over(whole.model, near)));
  }
  std::ranges::sort(vertices);
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  return vertices;
}

SharedArray MeshFile::channel(const std::string& name) const {
  const auto found = model().channels.find(name);
  if (found != model().channels.end()) return found->second;
  std::set<std::string_view> known;
  for (const auto& [each, values] : model().channels) known.insert(each);
  malformed(contents_->whole().name + ": " + no_such("painted channel", name, known));
}

std::span<const fs::path> MeshFile::files() const {
  return whole_model().files;
}

const Model& MeshFile::model() const {
  return contents_->model;
}

const Model& MeshFile::whole_model() const {
  return contents_->whole().model;
}

ClothReport report_cloth(const World& world, Body cloth, double frame_time) {
  ClothReport report = world.report(cloth, frame_time);
  const auto file = MeshFile::of(std::get<ClothDef>(world.definition(cloth)).mesh);
  const auto [welded, unused, empty, duplicate, reversed, branching] = report.repairs;
  const bool only_welded = welded > 0 && unused + empty + duplicate + reversed + branching == 0;
  if (only_welded && file && file->model().split_seams)
    report.warnings.erase(report.warnings.begin());
  return report;
}

}  // namespace billow::io
