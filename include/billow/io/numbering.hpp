// The names of a sequence of files, one for each recorded frame.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace billow::io {

// A file's name, split where the frame's number goes.
struct Numbering {
  std::string before;
  std::string after;
  int digits = 0;

  [[nodiscard]] std::string name(int frame) const;
};

// Looks in the file's name for "%d", or "%0Nd" with one digit N.
std::optional<Numbering> find_numbering(const std::filesystem::path& file);

// The same, or else one that makes "name-0000.ending", with room for the last frame.
Numbering numbering_of(const std::filesystem::path& file, int frames);

}  // namespace billow::io
