// Files for tests.
#pragma once

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "billow/error.hpp"
#include "billow/io/npy.hpp"

namespace billow::test {

namespace fs = std::filesystem;

using Names = std::vector<std::string>;
using Shape = std::vector<std::size_t>;

inline std::string contents(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

inline std::string npy_bytes(const Shape& shape, const std::vector<float>& values) {
  const auto* bytes = reinterpret_cast<const char*>(values.data());
  return io::npy_header(shape) + std::string(bytes, bytes + values.size() * sizeof(float));
}

// An empty folder that is the current one for as long as this lives, and is then removed.
class Scratch {
 public:
  Scratch() {
    std::string name = (fs::temp_directory_path() / "billow-test-XXXXXX").string();
    REQUIRE(mkdtemp(name.data()) != nullptr);
    folder_ = name;
    fs::current_path(folder_);
  }
  ~Scratch() {
    std::error_code ignored;
    fs::current_path(previous_, ignored);
    fs::remove_all(folder_, ignored);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  void write(const fs::path& name, const std::string& bytes) const {
    fs::create_directories((folder_ / name).parent_path());
    std::ofstream(folder_ / name, std::ios::binary) << bytes;
  }

  // Sorted, with the hidden ones.
  [[nodiscard]] Names names() const {
    Names found;
    for (const auto& item : fs::directory_iterator(folder_)) {
      found.push_back(item.path().filename().string());
    }
    std::ranges::sort(found);
    return found;
  }

 private:
  fs::path previous_ = fs::current_path();
  fs::path folder_;
};

// The message of the Error that `action` must throw.
template <class Action>
doctest::String refusal(Action action, ErrorKind kind = ErrorKind::bad_input) {
  try {
    action();
  } catch (const Error& error) {
    CHECK(error.kind() == kind);
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace billow::test
