#include "bake/usd_materials.hpp"

#include <algorithm>
#include <cctype>
#include <format>
#include <numbers>

#include "bake/text.hpp"

namespace billow::io {
namespace {

using Float4 = std::array<float, 4>;

std::string tuple_of(std::span<const float> numbers) {
  std::string text = "(";
  append_numbers(text, numbers, ", ");
  return text + ')';
}

const char* wrap_word(int code) {
  return code == wrap_clamp ? "clamp" : code == wrap_mirror ? "mirror" : "repeat";
}

class ShaderGraph {
 public:
  ShaderGraph(const std::string& path, std::span<const std::string> images)
      : path_(path), images_(images) {}

  // An input of the surface: an output of a texture if there is one, and otherwise the value.
  void input(std::string_view type, std::string_view name, const std::string& value,
             const std::string& texture = {}, std::string_view output = {}) {
    inputs_ += texture.empty() ? std::format("        {} inputs:{} = {}\n", type, name, value)
                               : std::format("        {} inputs:{}.connect = <{}/{}.outputs:{}>\n",
                                             type, name, path_, texture, output);
  }

  // Gives the name, or nothing without a map.
  std::string texture(const std::string& name, const std::optional<TextureMap>& map, bool srgb,
                      const Float4& scale, const Float4& bias = {}) {
    if (!map) return {};
    shaders_ += std::format(R"(      def Shader "{0}Place" {{
        uniform token info:id = "UsdTransform2d"
        float2 inputs:in.connect = <{1}/Uv.outputs:result>
        float2 inputs:scale = {2}
        float inputs:rotation = {3}
        float2 inputs:translation = {4}
        float2 outputs:result
      }}
      def Shader "{0}" {{
        uniform token info:id = "UsdUVTexture"
        asset inputs:file = @./{5}@
        float2 inputs:st.connect = <{1}/{0}Place.outputs:result>
        token inputs:sourceColorSpace = "{6}"
        token inputs:wrapS = "{7}"
        token inputs:wrapT = "{8}"
        float4 inputs:scale = {9}
        float4 inputs:bias = {10}
        float3 outputs:rgb
        float outputs:g
        float outputs:b
        float outputs:a
      }}
)",
                            name, path_, tuple_of(map->scale),
                            map->rotation * 180 / std::numbers::pi_v<float>, tuple_of(map->offset),
                            images_[map->image], srgb ? "sRGB" : "raw", wrap_word(map->wrap[0]),
                            wrap_word(map->wrap[1]), tuple_of(scale), tuple_of(bias));
    return name;
  }

  [[nodiscard]] std::string text() const {
    constexpr std::string_view reader = R"(      def Shader "Uv" {
        uniform token info:id = "UsdPrimvarReader_float2"
        string inputs:varname = "st"
        float2 outputs:result
      }
)";
    return std::format(R"(    def Material "{}" {{
      token outputs:surface.connect = <{}/Surface.outputs:surface>
      def Shader "Surface" {{
        uniform token info:id = "UsdPreviewSurface"
{}        token outputs:surface
      }}
{}{}    }}
)",
                       path_.substr(path_.rfind('/') + 1), path_, inputs_,
                       shaders_.empty() ? "" : reader, shaders_);
  }

 private:
  const std::string& path_;
  std::span<const std::string> images_;
  std::string inputs_;
  std::string shaders_;
};

}  // namespace

std::string usd_identifier(std::string_view name, UniqueNames& siblings) {
  std::string word(name);
  std::ranges::replace_if(
      word, [](unsigned char byte) { return byte > 127 || std::isalnum(byte) == 0; }, '_');
  return siblings.take(word.empty() || std::isdigit(word[0]) != 0 ? '_' + word : word);
}

std::string usd_material(const Material& material, const std::string& path,
                         std::span<const std::string> images) {
  const auto number = [](float value) { return std::format("{}", value); };
  const auto with_alpha = [](const Float3& rgb, float a) {
    return Float4{rgb[0], rgb[1], rgb[2], a};
  };
  ShaderGraph graph(path, images);
  const std::string colour = graph.texture("Colour", material.colour_map, true,
                                           with_alpha(material.colour, material.opacity));
  const std::string emission =
      graph.texture("Emission", material.emission_map, true, with_alpha(material.emission, 1));
  const std::string metal = graph.texture("Metal", material.metal_map, false,
                                          {1, material.roughness, material.metallic, 1});
  const std::string normal =
      graph.texture("Normal", material.normal_map, false, {2, 2, 2, 1}, {-1, -1, -1, 0});
  graph.input("color3f", "diffuseColor", tuple_of(material.colour), colour, "rgb");
  graph.input("color3f", "emissiveColor", tuple_of(material.emission), emission, "rgb");
  graph.input("float", "roughness", number(material.roughness), metal, "g");
  graph.input("float", "metallic", number(material.metallic), metal, "b");
  graph.input("normal3f", "normal", "(0, 0, 1)", normal, "rgb");
  if (material.see_through) {
    graph.input("float", "opacity", number(material.opacity), colour, "a");
    graph.input("float", "opacityThreshold", number(material.cutoff));
  }
  return graph.text();
}

}  // namespace billow::io
