// Wavefront OBJ. Statements that do not shape the mesh or name its parts and materials are
// passed over.
#include <array>
#include <cmath>
#include <utility>

#include "accents.hpp"
#include "mesh/model.hpp"
#include "mesh/text.hpp"

namespace billow::io {
namespace {

constexpr std::uint32_t no_uv = UINT32_MAX;

struct FaceCorner {
  std::uint32_t vertex = 0;
  std::uint32_t uv = no_uv;
  int form = 0;  // which of v, v/vt, v//vn and v/vt/vn
};

// A face may name what the file lists later, so the highest index waits for the end.
struct Highest {
  const char* statement;
  std::int64_t index = 0;
  std::size_t line = 0;

  void check(std::size_t count) const {
    if (std::cmp_less_equal(index, count)) return;
    malformed("line " + std::to_string(line) + ": index " + std::to_string(index) +
              " is out of range: the file has " + std::to_string(count) + " `" + statement +
              "` lines");
  }
};

class ObjReader {
 public:
  explicit ObjReader(std::string_view text) : text_(text) { model_.runs.emplace_back(); }

  Model read() && {
    for (; !text_.done(); text_.next_line()) {
      if (text_.more()) read_statement(text_.word());
    }
    highest_vertex_.check(model_.vertex_count());
    // Some programs write v/vt in faces even when there is no vt at all.
    if (!uvs_.empty()) highest_uv_.check(uvs_.size());
    if (!uvs_.empty() && !corner_uvs_.empty()) gather_uvs();
    for (std::size_t i = 0; i < colours_.size() && !colours_[i].empty(); ++i) {
      colours_[i].resize(model_.vertex_count());
      model_.channels[colour_channels[i]] = std::move(colours_[i]);
    }
    return std::move(model_);
  }

 private:
  void read_statement(std::string_view keyword) {
    if (keyword == "v") {
      read_vertex();
    } else if (keyword == "vt") {
      const float u = narrowed(text_.number());
      uvs_.push_back({u, text_.more() ? narrowed(text_.number()) : 0});
    } else if (keyword == "f") {
      read_face();
    } else if (keyword == "p" || keyword == "l") {
      while (text_.more()) model_.runs.back().vertices.push_back(read_corner().vertex);
    } else if (keyword == "o" || keyword == "g") {
      read_name(keyword == "o");
    } else if (keyword == "usemtl") {
      use_material(text_.phrase());
    } else if (keyword == "mtllib") {
      model_.libraries.emplace_back(text_.phrase());
    }
  }

  void read_vertex() {
    check_size(model_.vertex_count() + 1, 0);
    for (int axis = 0; axis < 3; ++axis) {
      const float coordinate = narrowed(text_.number());
      if (!std::isfinite(coordinate)) text_.fail("a coordinate is NaN");
      model_.mesh.positions.push_back(coordinate);
    }
    std::array<float, 4> colour{};
    std::size_t count = 0;
    while (count < colour.size() && text_.more()) colour[count++] = narrowed(text_.number());
    // One number alone is a weight for curves.
    for (std::size_t i = 0; count >= 3 && i < count; ++i) {
      colours_[i].resize(model_.vertex_count());
      colours_[i].back() = colour[i];
    }
  }

  std::uint32_t resolve(std::int64_t index, std::size_t count, Highest& highest) {
    if (index > highest.index) highest = {highest.statement, index, text_.line()};
    const std::int64_t resolved = index > 0 ? index - 1 : static_cast<std::int64_t>(count) + index;
    if (index == 0 || resolved < 0) {
      text_.fail("index " + std::to_string(index) + " is out of range" +
                 (index == 0 ? ": OBJ counts from 1" : ""));
    }
    return static_cast<std::uint32_t>(resolved);
  }

  FaceCorner read_corner() {
    Text start = text_;
    FaceCorner corner;
    std::int64_t index = 0;
    const bool numbered = text_.take(index);
    if (numbered) corner.vertex = resolve(index, model_.vertex_count(), highest_vertex_);
    if (text_.take('/')) {
      if (text_.take(index) && index != 0 && (index > 0 || !uvs_.empty())) {
        corner.uv = resolve(index, uvs_.size(), highest_uv_);
        corner.form = 1;
      }
      if (text_.take('/') && text_.take(index)) corner.form += 2;
    }
    if (!numbered || !text_.number_ends()) {
      start.fail(in_quotes(start.word()) + " is not an index");
    }
    return corner;
  }

  void read_face() {
    face_.clear();
    while (text_.more() && face_.size() <= max_polygon_corners) face_.push_back(read_corner());
    // The format has no count and no end mark, so only a broken last line shows a cut.
    if (text_.done() && (face_.size() < 3 || face_.back().form != face_.front().form)) {
      text_.fail("the file is cut off");
    }
    if (face_.size() < 3) text_.fail("a face needs three corners or more");
    add_face(model_, face_.size(), [&](std::size_t i) {
      if (face_[i].uv != no_uv) {
        corner_uvs_.resize(model_.mesh.triangles.size(), no_uv);
        corner_uvs_.push_back(face_[i].uv);
      }
      model_.mesh.triangles.push_back(face_[i].vertex);
    });
  }

  int add_label(std::string_view name, int parent) {
    model_.labels.push_back({composed(name), parent});
    return static_cast<int>(model_.labels.size()) - 1;
  }

  void read_name(bool object) {
    const std::string_view name = text_.phrase();
    const Run& last = model_.runs.back();
    const bool used = last.first < model_.triangle_count() || !last.vertices.empty();
    if (object) object_ = add_label(name, -1);
    // An object ends the group before it, unless that group was opened just for it.
    if (!object || used || !group_is_new_) group_ = object ? std::string_view() : name;
    group_is_new_ = !object;

    // "g left sleeve" is two groups by the format, and one by what people mean. It is all three.
    int label = group_.empty() ? object_ : add_label(group_, object_);
    for (Text words(group_); words.more();) {
      if (const std::string_view word = words.word(); word != group_)
        label = add_label(word, label);
    }
    model_.runs.push_back(
        {.label = label, .first = model_.triangle_count(), .material = last.material});
  }

  void use_material(std::string_view name) {
    const auto [found, is_new] = materials_.try_emplace(name, materials_.size());
    if (is_new) model_.materials.emplace_back(name);
    const Run& last = model_.runs.back();
    if (last.first < model_.triangle_count() || !last.vertices.empty()) {
      group_is_new_ = false;
      model_.runs.push_back({last.label, model_.triangle_count()});
    }
    model_.runs.back().material = found->second;
  }

  void gather_uvs() {
    model_.corner_uvs = true;
    model_.mesh.uvs.resize(2 * model_.mesh.triangles.size());
    for (std::size_t i = 0; i < corner_uvs_.size(); ++i) {
      if (corner_uvs_[i] != no_uv) std::ranges::copy(uvs_[corner_uvs_[i]], &model_.mesh.uvs[2 * i]);
    }
  }

  Text text_;
  Model model_;
  std::vector<Float2> uvs_;
  std::vector<std::uint32_t> corner_uvs_;
  std::array<std::vector<float>, 4> colours_;
  std::vector<FaceCorner> face_;
  Highest highest_vertex_{"v"};
  Highest highest_uv_{"vt"};
  std::map<std::string_view, int> materials_;
  int object_ = -1;
  std::string_view group_;
  bool group_is_new_ = false;
};

}  // namespace

Model read_obj(std::string_view text) {
  text = without_byte_order_mark(text);
  // A download or a copy that stopped early can leave zeros where the rest would be.
  if (text.substr(0, text.size() - 1).find('\0') != std::string_view::npos) {
    malformed("it holds zero bytes, so it is cut off or is not OBJ text");
  }
  return ObjReader(text).read();
}

}  // namespace billow::io
