// The parts of a glTF 2.0 file that shape its meshes. Every index in them is in range, or is -1
// where the file gives none.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "billow/character.hpp"
#include "mesh/affine.hpp"
#include "mesh/numbers.hpp"

namespace billow::io::gltf {

struct Buffer {
  std::optional<std::string> uri;
  std::uint64_t length = 0;
};

struct View {
  int buffer = -1;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::uint64_t stride = 0;  // 0 when packed
  bool meshopt = false;
};

// Where an array of numbers starts.
struct Source {
  int view = -1;
  std::uint64_t offset = 0;
  NumberFormat format{};
};

struct Accessor {
  Source source;
  std::uint64_t count = 0;
  std::size_t columns = 0;
  bool normalized = false;
  std::uint64_t sparse_count = 0;
  Source sparse_indices;
  Source sparse_values;
};

enum class Mode : std::uint8_t { triangles, strip, fan };

// A morph target's accessors.
struct Target {
  int positions = -1;
  int normals = -1;
  auto operator<=>(const Target&) const = default;
};

struct Primitive {
  std::map<std::string, int> attributes;  // has POSITION
  std::vector<Target> targets;
  int indices = -1;
  Mode mode = Mode::triangles;
  bool draco = false;
  int material = -1;

  [[nodiscard]] bool weighted() const { return attributes.contains("JOINTS_0"); }
};

struct Mesh {
  std::string name;
  std::vector<Primitive> primitives;  // without points and lines
  std::vector<double> weights;
};

struct Node {
  std::string name;
  Transform transform;
  Affine local = identity;  // the same, but for the shear that a file's matrix may have
  std::vector<int> children;
  int mesh = -1;
  int skin = -1;
  std::vector<double> weights;
  bool instanced = false;
};

struct Skin {
  std::vector<int> joints;
  int inverse_binds = -1;
};

// An animation's channel with its sampler.
struct Curve {
  int node = -1;
  Channel channel = Channel::translation;
  Interpolation interpolation = Interpolation::linear;
  int times = -1;
  int values = -1;
};

struct Animation {
  std::string name;
  std::vector<Curve> curves;  // those that move nodes
};

struct Document {
  std::vector<Buffer> buffers;
  std::vector<View> views;
  std::vector<Accessor> accessors;
  std::vector<Mesh> meshes;
  std::vector<Node> nodes;
  std::vector<Skin> skins;
  std::vector<Animation> animations;
  std::optional<std::vector<int>> scene;  // the roots of the default one
};

Document parse_document(const std::string& json);

// The bytes of a "data:" URI.
std::string decode_data(std::string_view uri);

// A .gltf or .glb file, whose binary data is read only as accessors ask for it.
class File {
 public:
  explicit File(std::filesystem::path path);

  [[nodiscard]] const Document& document() const { return document_; }
  // Throws unless the files hold what an accessor claims. It allocates nothing for it.
  void check(int index);
  // Throws once all that was claimed is far more than the files hold. Nodes, morph targets, curves
  // and images may share their data, so a small file could otherwise take any time and memory.
  void claim(std::uint64_t numbers);
  // Row after row, with sparse values in place and normalized integers scaled. Throws unless the
  // accessor has this shape.
  std::vector<double> read(int index, std::uint64_t count, std::size_t columns);
  std::string read_view(std::size_t index);
  // For what the Document leaves out.
  std::string read_json();
  // Throws unless the URI names a file in the model's folder or below it.
  [[nodiscard]] std::filesystem::path linked_file(std::string_view uri) const;
  // The other files that have been opened.
  [[nodiscard]] std::vector<std::filesystem::path> linked_files() const;

 private:
  // A buffer's bytes, in a file or decoded.
  struct Store {
    std::filesystem::path file{};
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
    std::string decoded{};
  };
  // Rows in a buffer.
  struct Extent {
    const Store* store;
    std::uint64_t offset;
    std::uint64_t length;
    std::uint64_t stride;
  };

  std::string read_container(std::uint64_t size);
  static std::string bytes_of(const Store& store, std::uint64_t offset, std::uint64_t length);
  const Store& open(const View& view);
  Extent locate(const Source& source, std::uint64_t count, std::size_t columns);
  std::vector<double> read(const Source& source, std::uint64_t count, std::size_t columns);

  std::filesystem::path path_;
  std::optional<Store> chunk_;  // a GLB's own buffer
  Document document_;
  std::map<int, Store> stores_;
  std::set<std::filesystem::path> counted_;  // the files in held_
  std::uint64_t held_ = 0;                   // bytes
  std::uint64_t claimed_ = 0;
};

}  // namespace billow::io::gltf
