#pragma once

#include <cctype>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "billow/error.hpp"

namespace billow::io {

// Throws ErrorKind::bad_input, with the system's reason, if the file cannot be read.
inline std::ifstream open_input(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  // A folder opens, and fails only when read.
  if (stream.is_open()) stream.peek();
  if (!stream.is_open() || stream.bad()) {
    const std::string reason = std::generic_category().message(errno);
    throw Error(ErrorKind::bad_input, "cannot read " + file.string() + ": " + reason);
  }
  return stream;
}

inline std::string lower_case(std::string text) {
  for (char& letter : text) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return text;
}

// Such as ".obj".
inline std::string ending_of(const std::filesystem::path& file) {
  return lower_case(file.extension().string());
}

}  // namespace billow::io
