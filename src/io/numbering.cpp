#include "billow/io/numbering.hpp"

#include <algorithm>
#include <format>

namespace billow::io {

std::string Numbering::name(int frame) const {
  return std::format("{}{:0{}}{}", before, frame, digits, after);
}

std::optional<Numbering> find_numbering(const std::filesystem::path& file) {
  const std::string name = file.filename().string();
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::string_view rest = std::string_view(name).substr(at + 1);
    if (rest.starts_with('d')) return Numbering{name.substr(0, at), name.substr(at + 2), 1};
    if (rest.size() > 2 && rest[0] == '0' && rest[1] > '0' && rest[1] <= '9' && rest[2] == 'd') {
      return Numbering{name.substr(0, at), name.substr(at + 4), rest[1] - '0'};
    }
  }
  return std::nullopt;
}

Numbering numbering_of(const std::filesystem::path& file, int frames) {
  // Of one length, so that the names sort.
  const auto digits = static_cast<int>(std::to_string(frames).size());
  return find_numbering(file).value_or(
      Numbering{file.stem().string() + '-', file.extension().string(), std::max(digits, 4)});
}

}  // namespace billow::io
