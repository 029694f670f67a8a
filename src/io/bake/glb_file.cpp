#include "bake/glb_file.hpp"

#include <format>

#include "bake/text.hpp"
#include "billow/io/bake.hpp"

namespace billow::io {
namespace {

// The file's header and its two chunks'.
constexpr std::uint64_t header_bytes = 28;
// Holds the bounds of three columns. A float has at most 15 characters.
constexpr std::size_t bounds_width = 6 * 16 + 16;

std::string bounds_of(std::span<const float> rows, std::size_t columns) {
  std::vector<float> least(rows.data(), rows.data() + columns);
  std::vector<float> most = least;
  for (std::size_t i = 0; i < rows.size(); i += columns) {
    for (std::size_t k = 0; k < columns; ++k) {
      least[k] = std::min(least[k], rows[i + k]);
      most[k] = std::max(most[k], rows[i + k]);
    }
  }
  std::string text = ",\"min\":[";
  append_numbers(text, least, ",");
  text += "],\"max\":[";
  append_numbers(text, most, ",");
  return text + ']';
}

std::string accessor_of(int view, int code, std::size_t rows, std::uint32_t columns,
                        std::string_view bounds = {}) {
  const std::string type = columns == 1    ? "SCALAR"
                           : columns == 16 ? "MAT4"
                                           : "VEC" + std::to_string(columns);
  return std::format(R"({{"bufferView":{},"componentType":{},"count":{},"type":"{}"{}}})", view,
                     code, rows, type, bounds);
}

std::string word_of(std::uint64_t number) {
  std::string bytes;
  for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift & 255);
  return bytes;
}

}  // namespace

void check_glb_size(const std::string& name, double bytes, double json_bytes) {
  if (bytes <= max_glb_bytes && json_bytes <= max_glb_json_bytes) return;
  const std::string problem =
      bytes > max_glb_bytes
          ? std::format("it needs at least {:.1f} GB, and a .glb holds 4 GB", bytes / 1e9)
          : std::format("its JSON needs more than the {} MB that viewers can read",
                        max_glb_json_bytes / 1'000'000);
  throw Error(ErrorKind::bad_input, "cannot write " + name + ": " + problem +
                                        "; record fewer frames, or write .usda or .pc2");
}

void GlbFile::check_size() const {
  check_glb_size(name_, static_cast<double>(header_bytes + json_bytes_ + buffer_bytes_),
                 static_cast<double>(json_bytes_));
}

int GlbFile::add_text(const std::string& list, std::string_view item) {
  json_bytes_ += item.size() + 1;
  check_size();
  List& items = lists_[list];
  items.text.append(items.count == 0 ? "" : ",") += item;
  return items.count++;
}

int GlbFile::reserve_view(std::uint64_t bytes, Target target) {
  const std::string view = std::format(
      R"({{"buffer":0,"byteOffset":{},"byteLength":{}{}}})", buffer_bytes_, bytes,
      target == Target::none ? "" : ",\"target\":" + std::to_string(static_cast<int>(target)));
  buffer_bytes_ += (bytes + 3) / 4 * 4;
  return add_text("bufferViews", view);
}

int GlbFile::add_view(std::span<const std::byte> bytes, Target target) {
  waiting_.emplace_back(buffer_bytes_, std::vector(bytes.begin(), bytes.end()));
  waiting_.back().second.resize((bytes.size() + 3) / 4 * 4);
  return reserve_view(bytes.size(), target);
}

int GlbFile::add_floats(std::span<const float> rows, std::uint32_t columns, Target target,
                        bool bounds) {
  return add_text("accessors",
                  accessor_of(add_view(std::as_bytes(rows), target), 5126, rows.size() / columns,
                              columns, bounds ? bounds_of(rows, columns) : ""));
}

int GlbFile::add_integers(std::span<const std::uint32_t> rows, std::uint32_t columns, Target target,
                          std::size_t limit) {
  // An index of 65535 would restart a strip.
  const bool wide = limit > (target == Target::indices ? 65'535 : 65'536);
  const std::vector<std::uint16_t> narrow(rows.begin(), wide ? rows.begin() : rows.end());
  const int view = add_view(wide ? std::as_bytes(rows) : std::as_bytes(std::span(narrow)), target);
  return add_text("accessors",
                  accessor_of(view, wide ? 5125 : 5123, rows.size() / columns, columns));
}

Slot GlbFile::reserve(std::size_t rows, std::uint32_t columns, Target target, bool bounds) {
  Slot slot{.columns = columns, .offset = buffer_bytes_};
  const int view = reserve_view(rows * columns * sizeof(float), target);
  slot.accessor = add_text("accessors", accessor_of(view, 5126, rows, columns,
                                                    std::string(bounds ? bounds_width : 0, ' ')));
  if (bounds) slot.bounds = lists_["accessors"].text.size() - 1 - bounds_width;
  return slot;
}

void GlbFile::put(std::uint64_t offset, std::string_view text) {
  file_.write_at(offset, std::as_bytes(std::span(text)));
}

void GlbFile::start(const Json& root, bool needs_space) {
  add("buffers", {{"byteLength", buffer_bytes_}});
  std::string opening = root.dump();
  opening.pop_back();
  // With room for the lists' names.
  json_bytes_ += opening.size() + 32 * lists_.size();
  check_size();
  if (needs_space)
    file_.require_space(static_cast<double>(header_bytes + json_bytes_ + buffer_bytes_));

  std::uint64_t end = 20;
  const auto append = [&](std::string_view text) {
    put(std::exchange(end, end + text.size()), text);
  };
  append(opening);
  for (const auto& [name, list] : std::exchange(lists_, {})) {
    if (list.count == 0) continue;
    append(",\"" + name + "\":[");
    if (name == "accessors") accessors_start_ = end;
    append(list.text);
    append("]");
  }
  append("}");
  append(std::string((4 - end % 4) % 4, ' '));
  put(0, "glTF" + word_of(2) + word_of(end + 8 + buffer_bytes_) + word_of(end - 20) + "JSON");
  append(word_of(buffer_bytes_) + std::string("BIN\0", 4));
  buffer_start_ = end;
  for (const auto& [offset, bytes] : std::exchange(waiting_, {})) {
    file_.write_at(buffer_start_ + offset, bytes);
  }
}

void GlbFile::write(const Slot& slot, std::span<const float> rows, std::size_t first_row) {
  file_.write_at(buffer_start_ + slot.offset + first_row * slot.columns * sizeof(float),
                 std::as_bytes(rows));
  if (slot.bounds == 0) return;
  // A resumed run may write over longer numbers.
  std::string bounds = bounds_of(rows, slot.columns);
  bounds.resize(bounds_width, ' ');
  put(accessors_start_ + slot.bounds, bounds);
}

// The JSON has the pose of frame 0, whose digits differ between devices, so the places of the
// earlier file's parts count.
void GlbFile::keep(Bookmark& bookmark) {
  std::uint64_t buffer_bytes = buffer_bytes_;
  bookmark(buffer_bytes, accessors_start_, buffer_start_);
  if (buffer_bytes != buffer_bytes_) bookmark.refuse("a mesh has changed");
  file_.keep(bookmark);
}

}  // namespace billow::io
