#include "mesh/model.hpp"

#include "accents.hpp"
#include "input_file.hpp"

namespace billow::io {

void check_size(std::uint64_t vertices, std::uint64_t triangles) {
  if (vertices <= max_mesh_vertices && triangles <= max_mesh_triangles) return;
  malformed("a mesh may have at most " + std::to_string(max_mesh_vertices) + " vertices and " +
            std::to_string(max_mesh_triangles) + " triangles");
}

void check_bytes(std::uint64_t bytes) {
  if (bytes > max_mesh_file_bytes) {
    malformed("a mesh file may be at most " + std::to_string(max_mesh_file_bytes / 1'000'000'000) +
              " GB");
  }
  // Asking costs more than a small allocation.
  if (bytes > 1'000'000) require_host_memory(bytes);
}

std::uint64_t size_of(const std::filesystem::path& file) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error == std::errc::not_supported) malformed(file.string() + " is not a regular file");
  if (error) malformed("cannot read " + file.string() + ": " + error.message());
  return size;
}

std::optional<std::filesystem::path> file_in_folder(const std::filesystem::path& model,
                                                    const std::filesystem::path& name) {
  namespace fs = std::filesystem;
  const auto stays_in = [](const fs::path& path) {
    return !path.empty() && !path.has_root_path() && *path.begin() != "..";
  };
  fs::path below = name.lexically_normal();
  if (!stays_in(below) || name.string().find('\0') != std::string::npos) return std::nullopt;
  std::error_code problem;
  const fs::path folder = fs::canonical(fs::absolute(model).parent_path(), problem);
  // macOS opens a file by either form of its accents, so a model from there may have the other.
  for (const std::string& form : {composed(below.native()), decomposed(below.native())}) {
    if (!fs::exists(folder / below, problem) && fs::exists(folder / form, problem)) below = form;
  }
  const fs::path reached = fs::weakly_canonical(folder / below, problem);
  if (problem || !stays_in(reached.lexically_relative(folder))) return std::nullopt;
  return model.parent_path() / below;
}

std::string read_bytes(const std::filesystem::path& file, std::uint64_t offset,
                       std::uint64_t count) {
  check_bytes(count);
  std::ifstream stream = open_input(file);
  std::string bytes(count, '\0');
  stream.seekg(static_cast<std::streamoff>(offset));
  if (count > 0 && !stream.read(bytes.data(), std::ssize(bytes))) {
    malformed(file.string() + " could not be read to its end");
  }
  return bytes;
}

}  // namespace billow::io
