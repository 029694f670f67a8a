// Makes small glTF files.
#pragma once

#include <nlohmann/json.hpp>

#include "io/meshes.hpp"

namespace billow::test {

// One node with a mesh of one primitive, until `json` is changed.
struct Gltf {
  explicit Gltf(const Floats& positions) {
    primitive()["attributes"]["POSITION"] = add(positions, "VEC3");
  }

  nlohmann::json& primitive() { return json["meshes"][0]["primitives"][0]; }

  // Gives the index of a new accessor, and of its view.
  template <class Number>
  std::size_t add(const std::vector<Number>& numbers, const std::string& type) {
    const int columns = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : type.back() - '0';
    const int integer = 5118 + 2 * sizeof(Number) + (std::is_signed_v<Number> ? 0 : 1);
    const int code = sizeof(Number) < 4 ? integer : std::is_integral_v<Number> ? 5125 : 5126;
    json["accessors"].push_back({{"bufferView", json["bufferViews"].size()},
                                 {"componentType", code},
                                 {"count", numbers.size() / columns},
                                 {"type", type}});
    json["bufferViews"].push_back(
        {{"buffer", 0}, {"byteOffset", data.size()}, {"byteLength", bytes_of(numbers).size()}});
    data += bytes_of(numbers);
    data.resize((data.size() + 3) / 4 * 4);
    json["buffers"][0]["byteLength"] = data.size();
    return json["accessors"].size() - 1;
  }

  [[nodiscard]] std::string glb() const {
    std::string text = json.dump();
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](std::size_t n) {
      return bytes_of(Corners{static_cast<std::uint32_t>(n)});
    };
    return "glTF" + word(2) + word(28 + text.size() + data.size()) + word(text.size()) + "JSON" +
           text + word(data.size()) + std::string("BIN\0", 4) + data;
  }

  [[nodiscard]] std::string text(const std::string& uri) const {
    nlohmann::json linked = json;
    linked["buffers"][0]["uri"] = uri;
    return linked.dump();
  }

  nlohmann::json json = nlohmann::json::parse(
      R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]})");
  std::string data;
};

inline void check_near(const Floats& actual, const Floats& expected) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) CHECK(actual[i] == doctest::Approx(expected[i]));
}

}  // namespace billow::test
