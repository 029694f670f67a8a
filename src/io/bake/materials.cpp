#include "bake/materials.hpp"

#include <cmath>
#include <tuple>

#include "accents.hpp"
#include "bake/library.hpp"
#include "bake/text.hpp"
#include "draft.hpp"
#include "input_file.hpp"
#include "mesh/gltf_document.hpp"
#include "mesh/unique_names.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

// Images may overlap in a file, so a small one can claim any size.
constexpr std::uint64_t max_image_bytes = 2'000'000'000;

// By its contents, so that a model cannot have any other file of its folder copied.
std::string ending_of_image(std::string_view bytes) {
  const auto has = [&](std::size_t at, std::string_view mark) {
    return bytes.size() > 18 && bytes.substr(at).starts_with(mark);
  };
  if (has(0, "\x89PNG")) return ".png";
  if (has(0, "\xFF\xD8\xFF")) return ".jpg";
  if (has(0, "RIFF") && has(8, "WEBP")) return ".webp";
  if (has(0, "\xABKTX 20")) return ".ktx2";
  if (has(0, "BM") && has(6, "\0\0\0\0"sv)) return ".bmp";
  if (has(0, "II*\0"sv) || has(0, "MM\0*"sv)) return ".tif";
  // Targa has no mark: these are its kinds without a palette.
  if (has(1, "\0\2\0"sv) || has(1, "\0\3\0"sv) || has(1, "\0\12\0"sv)) return ".tga";
  return {};
}

// The extension of glTF through which a texture names such an image, if it needs one.
std::string extension_for(const std::string& ending) {
  return ending == ".webp" ? "EXT_texture_webp" : ending == ".ktx2" ? "KHR_texture_basisu" : "";
}

Library read_gltf_library(const fs::path& path, Materials& notes) {
  const auto file = std::make_shared<gltf::File>(path);
  const auto wanted = [](int depth, Json::parse_event_t event, Json& item) {
    // Any number can then be taken as an int or a float.
    if (item.is_number() && std::abs(item.get<double>()) > max_magnitude)
      item = std::copysign(max_magnitude, item.get<double>());
    return depth != 1 || event != Json::parse_event_t::key || item == "materials" ||
           item == "textures" || item == "samplers" || item == "images";
  };
  return {Json::parse(file->read_json(), wanted), [file, &notes](const Json& image) {
            if (!image.contains("uri")) return file->read_view(image.at("bufferView").get<int>());
            const std::string uri = image.at("uri");
            if (uri.starts_with("data:")) return gltf::decode_data(uri);
            const fs::path& linked = notes.files.emplace_back(file->linked_file(uri));
            return read_bytes(linked, 0, size_of(linked));
          }};
}

float linear(float srgb) {
  return srgb <= 0.04045F ? srgb / 12.92F : std::pow((srgb + 0.055F) / 1.055F, 2.4F);
}

Json plain_surface(const Float3& srgb) {
  return {{"baseColorFactor", {linear(srgb[0]), linear(srgb[1]), linear(srgb[2]), 1}},
          {"metallicFactor", 0},
          {"roughnessFactor", 0.8}};
}

// Names from an OBJ need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

struct MaterialReader::Impl {
  struct Source {
    std::string name;  // of the file
    Library library;
    bool is_obj = false;
    // Their places in the bake, or -1 where they are left out.
    std::map<std::size_t, int> textures{};
    std::map<std::string, int> images{};  // by file name or index
  };

  std::vector<std::string> endings;
  Materials result{};
  std::map<fs::path, Source> sources{};
  std::map<std::tuple<Source*, int, bool, bool, std::string>, int> known{};
  std::map<std::string, int> by_text{};  // different uses often give the same material
  std::map<std::size_t, int> by_hash{};  // of the images' bytes
  std::vector<TextureMap> maps{};        // of each texture
  std::set<std::string> extensions{};
  UniqueNames names{};
  std::uint64_t image_bytes = 0;

  // Notes a failure of `work`, which loses only `what`.
  template <class Work>
  void attempt(const Source& source, const std::string& what, Work work) {
    const std::string start = source.name + ": " + what + " is left out: ";
    try {
      work();
    } catch (const Error& error) {
      result.warnings.push_back(start + printable(error.what()));
    } catch (const Json::exception&) {
      result.warnings.push_back(start + "it is not valid glTF");
    }
  }

  Source& source_of(const Model& model) {
    const fs::path& file = model.files[0];
    const auto [found, is_new] = sources.try_emplace(file);
    Source& source = found->second;
    if (!is_new) return source;
    source.name = file.filename().string();
    source.is_obj = ending_of(file) == ".obj";
    attempt(source, "every material", [&] {
      source.library =
          source.is_obj ? read_mtl_library(model, result) : read_gltf_library(file, result);
    });
    return source;
  }

  int image(Source& source, std::size_t index) {
    const Json& json = source.library.gltf.at("images").at(index);
    const std::string uri = json.value("uri", "");
    const bool linked = !uri.empty() && !uri.starts_with("data:");
    const auto [found, is_new] = source.images.try_emplace(
        linked ? json.value("folder", "") + '/' + uri : std::to_string(index), -1);
    if (!is_new) return found->second;
    const std::string name = linked ? in_quotes(printable(uri)) : std::to_string(index);
    attempt(source, "the image " + name, [&] {
      if (image_bytes > max_image_bytes) malformed("the images before it fill 2 GB");
      std::string bytes = source.library.read_image(json);
      image_bytes += bytes.size();
      const std::string ending = ending_of_image(bytes);
      if (std::ranges::find(endings, ending) == endings.end()) malformed("it is not PNG or JPEG");
      // One file can be named in many ways.
      const int next = static_cast<int>(result.images.size());
      const int twin = by_hash.try_emplace(std::hash<std::string>()(bytes), next).first->second;
      found->second = twin < next && result.images[twin].bytes == bytes ? twin : next;
      if (found->second == next) result.images.push_back({std::move(bytes), ending});
    });
    return found->second;
  }

  int texture(Source& source, std::size_t index) {
    const auto [found, is_new] = source.textures.try_emplace(index, -1);
    if (!is_new) return found->second;
    const Json& json = source.library.gltf.at("textures").at(index);
    int chosen = json.contains("source") ? image(source, json.at("source").get<int>()) : -1;
    for (const Json& other : json.value("extensions", Json::object())) {
      if (chosen < 0 && other.contains("source"))
        chosen = image(source, other.at("source").get<int>());
    }
    if (chosen < 0) return -1;

    Json copy;
    const std::string extension = extension_for(result.images[chosen].ending);
    (extension.empty() ? copy : copy["extensions"][extension])["source"] = chosen;
    if (!extension.empty()) extensions.insert(extension);
    TextureMap map{chosen, {wrap_repeat, wrap_repeat}};
    if (json.contains("sampler")) {
      const Json& given = source.library.gltf.at("samplers").at(json.at("sampler").get<int>());
      Json sampler = Json::object();
      for (const char* key : {"magFilter", "minFilter", "wrapS", "wrapT"}) {
        if (given.contains(key)) sampler[key] = given.at(key).get<int>();
      }
      map.wrap = {sampler.value("wrapS", wrap_repeat), sampler.value("wrapT", wrap_repeat)};
      copy["sampler"] = result.samplers.size();
      result.samplers.push_back(text_of(sampler));
    }
    maps.push_back(map);
    result.textures.push_back(text_of(copy));
    return found->second = static_cast<int>(maps.size()) - 1;
  }

  // Renumbers the textures under `json`. It drops those that cannot be kept, and the extensions
  // that may point to other parts of the model's file.
  void relink(Source& source, Json& json, bool has_uvs) {
    json.erase("extras");
    for (auto member = json.begin(); member != json.end();) {
      const std::string& key = member.key();
      bool keep = true;
      if (key == "extensions") {
        std::erase_if(member->get_ref<Json::object_t&>(), [](const auto& each) {
          return !each.first.starts_with("KHR_materials_") && each.first != "KHR_texture_transform";
        });
        for (const auto& each : member->items()) extensions.insert(each.key());
        keep = !member->empty();
      } else if (key.ends_with("Texture")) {
        keep = has_uvs && relink_texture(source, key, *member);
      }
      if (keep && member->is_object()) relink(source, *member, has_uvs);
      member = keep ? std::next(member) : json.erase(member);
    }
  }

  bool relink_texture(Source& source, const std::string& role, Json& use) {
    int index = -1;
    attempt(source, "a material's " + printable(role.substr(0, 80)), [&] {
      const Json::json_pointer moved("/extensions/KHR_texture_transform/texCoord");
      if (use.value(moved, 0) != 0 || use.value("texCoord", 0) != 0) {
        malformed("it uses a second set of UVs");
      }
      index = texture(source, use.at("index").get<int>());
      use["index"] = index;
    });
    return index >= 0;
  }

  [[nodiscard]] std::optional<TextureMap> map_of(const Json& owner, const char* role) const {
    if (!owner.contains(role)) return std::nullopt;
    const Json& use = owner.at(role);
    TextureMap map = maps.at(use.at("index"));
    const Json::json_pointer at("/extensions/KHR_texture_transform");
    const Json transform = use.value(at, Json::object());
    map.scale = transform.value("scale", map.scale);
    map.rotation = transform.value("rotation", 0.0F);
    const Float2 down = transform.value("offset", Float2{});
    map.offset = {down[0] + map.scale[1] * std::sin(map.rotation),
                  1 - down[1] - map.scale[1] * std::cos(map.rotation)};
    return map;
  }

  [[nodiscard]] Material material_of(const Json& json) const {
    const Json pbr = json.value("pbrMetallicRoughness", Json::object());
    const auto [r, g, b, a] = pbr.value("baseColorFactor", std::array<float, 4>{1, 1, 1, 1});
    const std::string mode = json.value("alphaMode", "OPAQUE");
    return {.name = json.value("name", ""),
            .gltf = text_of(json),
            .colour = {r, g, b},
            .opacity = mode == "OPAQUE" ? 1 : a,
            .see_through = mode != "OPAQUE",
            .cutoff = mode == "MASK" ? json.value("alphaCutoff", 0.5F) : 0,
            .metallic = pbr.value("metallicFactor", 1.0F),
            .roughness = pbr.value("roughnessFactor", 1.0F),
            .emission = json.value("emissiveFactor", Float3{}),
            .two_sided = json.value("doubleSided", false),
            .colour_map = map_of(pbr, "baseColorTexture"),
            .normal_map = map_of(json, "normalTexture"),
            .emission_map = map_of(json, "emissiveTexture"),
            .metal_map = map_of(pbr, "metallicRoughnessTexture")};
  }

  Material copy_material(Source& source, const MaterialUse& use) {
    Json json = source.library.gltf.at("materials").at(use.material);
    relink(source, json, use.has_uvs);
    if (json.contains("name")) json["name"] = composed(json["name"].get<std::string>());
    if (source.is_obj) {
      Json& pbr = json["pbrMetallicRoughness"];
      if (pbr.is_null()) pbr = plain_surface(use.plain_colour);
      // In an .mtl, a map takes its colour's place.
      if (pbr.contains("baseColorTexture")) std::fill_n(pbr["baseColorFactor"].begin(), 3, 1);
      if (json.contains("emissiveTexture")) json["emissiveFactor"] = {1, 1, 1};
    }
    if (use.two_sided) json["doubleSided"] = true;
    return material_of(json);
  }
};

MaterialReader::MaterialReader(std::vector<std::string> endings)
    : impl_(std::make_unique<Impl>(Impl{std::move(endings)})) {}

MaterialReader::~MaterialReader() = default;

int MaterialReader::add(const MaterialUse& use) {
  Impl::Source* const source =
      use.material < 0 ? nullptr : &impl_->source_of(use.file->whole_model());
  std::vector<Material>& list = impl_->result.list;
  const auto [found, is_new] = impl_->known.try_emplace(
      {source, use.material, use.has_uvs, use.two_sided, use.plain_name}, list.size());
  if (!is_new) return found->second;

  Material material = impl_->material_of({{"name", use.plain_name},
                                          {"pbrMetallicRoughness", plain_surface(use.plain_colour)},
                                          {"doubleSided", use.two_sided}});
  if (source != nullptr && source->library.read_image) {
    impl_->attempt(*source, "material " + std::to_string(use.material),
                   [&] { material = impl_->copy_material(*source, use); });
  }
  found->second = impl_->by_text.try_emplace(material.gltf, list.size()).first->second;
  if (found->second < std::ssize(list)) return found->second;
  material.name = impl_->names.take(material.name.empty() ? "material" : plain_word(material.name));
  list.push_back(std::move(material));
  return found->second;
}

Materials MaterialReader::finish() && {
  Materials& result = impl_->result;
  result.extensions.assign(impl_->extensions.begin(), impl_->extensions.end());
  constexpr std::size_t most = 10;
  if (const std::size_t count = result.warnings.size(); count > most) {
    result.warnings.resize(most);
    result.warnings.push_back(std::to_string(count - most) +
                              " more parts of materials are left out");
  }
  return std::move(result);
}

}  // namespace billow::io
