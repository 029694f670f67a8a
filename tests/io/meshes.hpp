// What the tests of mesh files share.
#pragma once

#include <array>
#include <cmath>
#include <random>

#include "billow/cloth.hpp"
#include "billow/io/mesh_file.hpp"
#include "io/scratch.hpp"

namespace billow::test {

using Floats = std::vector<float>;
using Corners = std::vector<std::uint32_t>;

inline io::MeshFile load(const fs::path& name, const std::string& bytes,
                         const std::string& part = {}) {
  std::ofstream(name, std::ios::binary) << bytes;
  return io::MeshFile(name, part);
}

inline doctest::String loading(const fs::path& name, const std::string& bytes,
                               const std::string& part = {}) {
  return refusal([&] { load(name, bytes, part); });
}

inline bool same(const Mesh& a, const Mesh& b) {
  return a.positions == b.positions && a.triangles == b.triangles && a.uvs == b.uvs;
}

inline Floats channel(const io::MeshFile& file, const std::string& name) {
  const SharedArray array = file.channel(name);
  return {array.values().begin(), array.values().end()};
}

// Little-endian, as this machine's numbers are.
template <class Number>
std::string bytes_of(const std::vector<Number>& numbers) {
  const auto* first = reinterpret_cast<const char*>(numbers.data());
  return {first, first + numbers.size() * sizeof(Number)};
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// The triangle's normal times its area.
inline std::array<double, 3> area_of(const Mesh& mesh, std::size_t triangle) {
  const auto edge = [&](std::size_t corner, std::size_t axis) {
    return double{mesh.positions[3 * mesh.triangles[3 * triangle + corner] + axis % 3]} -
           mesh.positions[3 * mesh.triangles[3 * triangle] + axis % 3];
  };
  std::array<double, 3> area{};
  for (std::size_t k = 0; k < 3; ++k) {
    area[k] = (edge(1, k + 1) * edge(2, k + 2) - edge(1, k + 2) * edge(2, k + 1)) / 2;
  }
  return area;
}

// Each seeded edit of the file gives a valid mesh or an Error that names the file.
inline void check_damage(const std::string& name, const std::string& whole) {
  const std::string letters = std::string("0123456789-.e/ \n\\\xFF\x7F") + '\0';
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    std::string bytes = whole;
    for (int edit = 0; edit <= trial % 3; ++edit) {
      const std::size_t at = random() % bytes.size();
      bytes[at] = letters[random() % letters.size()];
    }
    CAPTURE(trial);
    SharedMesh mesh;
    try {
      mesh = load(name, bytes).mesh();
    } catch (const Error& error) {
      CHECK(std::string_view(error.what()).starts_with(name + ": "));
      ++refused;
    }
    if (mesh) CHECK_NOTHROW(validate(*mesh));
  }
  CHECK(refused > 100);
}

}  // namespace billow::test
