#pragma once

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

}  // namespace billow::io
