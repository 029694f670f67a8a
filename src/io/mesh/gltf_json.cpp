// A glTF's JSON to a Document. No other file includes simdjson, which is slow to compile.
#include <simdjson.h>

#include <charconv>
#include <climits>
#include <cmath>

#include "accents.hpp"
#include "draft.hpp"
#include "mesh/gltf_document.hpp"
#include "mesh/model.hpp"

namespace billow::io::gltf {
namespace {

// A value that may be absent, and knows its path for messages.
class Json {
 public:
  Json(std::optional<simdjson::dom::element> value, std::string path)
      : value_(value), path_(std::move(path)) {}

  explicit operator bool() const { return value_.has_value(); }

  Json operator[](std::string_view key) const {
    const std::string path = (path_.empty() ? "" : path_ + '.') + std::string(key);
    std::optional<simdjson::dom::element> found;
    if (!value_) return {found, path};
    // Of repeated keys, the last counts.
    for (const auto [name, member] : as<simdjson::dom::object>("an object")) {
      if (name == key) found = member.is_null() ? std::nullopt : std::optional(member);
    }
    return {found, path};
  }

  [[nodiscard]] std::vector<Json> items() const {
    std::vector<Json> found;
    if (!value_) return found;
    for (const simdjson::dom::element item : as<simdjson::dom::array>("a list")) {
      found.emplace_back(item, path_ + '[' + std::to_string(found.size()) + ']');
    }
    return found;
  }

  [[nodiscard]] std::vector<std::pair<std::string, Json>> members() const {
    std::vector<std::pair<std::string, Json>> found;
    for (const auto [key, value] : as<simdjson::dom::object>("an object")) {
      found.emplace_back(key, Json(value, path_ + '.' + std::string(key.substr(0, 80))));
    }
    return found;
  }

  [[nodiscard]] std::string text() const {
    return value_ ? std::string(as<std::string_view>("text")) : std::string();
  }
  // Short, since every node that places a mesh may take a copy of its name.
  [[nodiscard]] std::string name() const {
    constexpr std::size_t longest = 1000;
    const Json json = (*this)["name"];
    const std::string name = json.text();
    if (name.size() > longest) json.fail("has more than " + std::to_string(longest) + " bytes");
    return composed(name);
  }
  [[nodiscard]] bool flag() const { return value_ && as<bool>("true or false"); }

  // Small enough that sums and products with a stride cannot overflow.
  [[nodiscard]] std::uint64_t whole() const {
    const auto number = as<double>("a number");
    if (number < 0 || number > 1e15 || number != std::floor(number)) fail("is out of range");
    return static_cast<std::uint64_t>(number);
  }
  [[nodiscard]] std::uint64_t whole_or(std::uint64_t absent) const {
    return value_ ? whole() : absent;
  }

  [[nodiscard]] int index(std::size_t count) const {
    if (whole() >= count) fail("is out of range: " + std::to_string(whole()));
    return static_cast<int>(whole());
  }
  [[nodiscard]] int index_or_none(std::size_t count) const { return value_ ? index(count) : -1; }
  [[nodiscard]] std::vector<int> indices(std::size_t count) const {
    std::vector<int> found;
    for (const Json& item : items()) found.push_back(item.index(count));
    return found;
  }

  [[nodiscard]] std::vector<double> numbers() const {
    std::vector<double> found;
    for (const Json& item : items()) found.push_back(item.as<double>("a number"));
    return found;
  }
  template <std::size_t size>
  [[nodiscard]] std::array<double, size> numbers_or(std::array<double, size> absent) const {
    const std::vector<double> found = numbers();
    if (value_ && found.size() != size) fail("must have " + std::to_string(size) + " numbers");
    std::ranges::copy(found, absent.begin());
    return absent;
  }

  [[noreturn]] void fail(const std::string& problem) const {
    malformed((path_.empty() ? "its JSON" : path_) + ' ' + problem);
  }

 private:
  template <class Type>
  [[nodiscard]] Type as(const std::string& expected) const {
    if (!value_) fail("is missing");
    Type typed{};
    if (value_->get(typed) != simdjson::SUCCESS) fail("must be " + expected);
    return typed;
  }

  std::optional<simdjson::dom::element> value_;
  std::string path_;
};

void check_version_and_extensions(const Json& root) {
  const std::string version = root["asset"]["version"].text();
  if (version.empty()) malformed("it is not glTF: asset.version is missing");
  if (version != "2" && !version.starts_with("2."))
    malformed("it is glTF " + in_quotes(version) + ", not 2.0");
  const std::string least = root["asset"]["minVersion"].text();
  if (!least.empty() && least != "2.0")
    malformed("it needs a reader of glTF " + in_quotes(least) + ", and Billow reads 2.0");
  for (const Json& item : root["extensionsRequired"].items()) {
    // These leave geometry alone, are read, or are refused only where a mesh needs them.
    constexpr std::array known{"_material",   "_texture",           "_light",
                               "_techniques", "_animation",         "_draco_",
                               "_meshopt_",   "_mesh_quantization", "_mesh_gpu_instancing"};
    const std::string name = item.text();
    const auto in_name = [&](const char* word) { return name.find(word) != std::string::npos; };
    if (std::ranges::any_of(known, in_name)) continue;
    malformed("it needs the extension " + in_quotes(name) + ", which Billow does not read");
  }
}

NumberFormat format_of(const Json& code) {
  switch (code.whole()) {
    case 5120:
      return number_format<std::int8_t>;
    case 5121:
      return number_format<std::uint8_t>;
    case 5122:
      return number_format<std::int16_t>;
    case 5123:
      return number_format<std::uint16_t>;
    case 5125:
      return number_format<std::uint32_t>;
    case 5126:
      return number_format<float>;
    default:
      code.fail("is unknown");
  }
}

View view_of(const Json& json, const Document& document) {
  const Json extensions = json["extensions"];
  if (json["byteStride"].whole_or(0) > 252) json["byteStride"].fail("is out of range");
  return {json["buffer"].index(document.buffers.size()), json["byteOffset"].whole_or(0),
          json["byteLength"].whole(), json["byteStride"].whole_or(0),
          extensions["EXT_meshopt_compression"] || extensions["KHR_meshopt_compression"]};
}

Accessor accessor_of(const Json& json, std::size_t views) {
  static const std::map<std::string, std::size_t> columns{
      {"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}};
  const auto type = columns.find(json["type"].text());
  if (type == columns.end()) json["type"].fail("is unknown");
  const NumberFormat format = format_of(json["componentType"]);
  Accessor accessor{
      {json["bufferView"].index_or_none(views), json["byteOffset"].whole_or(0), format},
      json["count"].whole(),
      type->second,
      json["normalized"].flag()};
  if (const Json sparse = json["sparse"]) {
    const auto source = [&](const Json& part, NumberFormat numbers) {
      return Source{part["bufferView"].index(views), part["byteOffset"].whole_or(0), numbers};
    };
    accessor.sparse_count = sparse["count"].whole();
    if (accessor.sparse_count > accessor.count) sparse["count"].fail("is out of range");
    accessor.sparse_indices =
        source(sparse["indices"], format_of(sparse["indices"]["componentType"]));
    accessor.sparse_values = source(sparse["values"], format);
  }
  return accessor;
}

Mesh mesh_of(const Json& json, std::size_t accessors) {
  Mesh mesh{json.name(), {}, json["weights"].numbers()};
  for (const Json& item : json["primitives"].items()) {
    const std::uint64_t mode = item["mode"].whole_or(4);
    if (mode > 6) item["mode"].fail("is unknown");
    if (mode < 4 || !item["attributes"]["POSITION"]) continue;
    Primitive& primitive = mesh.primitives.emplace_back();
    for (const auto& [name, value] : item["attributes"].members()) {
      primitive.attributes[name] = value.index(accessors);
    }
    for (const Json& target : item["targets"].items()) {
      primitive.targets.push_back(
          {target["POSITION"].index_or_none(accessors), target["NORMAL"].index_or_none(accessors)});
    }
    primitive.indices = item["indices"].index_or_none(accessors);
    // A material that is missing only loses a bake its colours.
    primitive.material = item["material"] ? item["material"].index(INT_MAX) : -1;
    primitive.mode = static_cast<Mode>(mode - 4);
    primitive.draco = static_cast<bool>(item["extensions"]["KHR_draco_mesh_compression"]);
  }
  return mesh;
}

Transform transform_of(const Json& node) {
  if (node["matrix"]) return decompose(node["matrix"].numbers_or(identity));
  // Quaternions that were typed, such as 0.707, are not quite of unit length.
  return {node["translation"].numbers_or<3>({0, 0, 0}),
          normalized(node["rotation"].numbers_or<4>({0, 0, 0, 1})),
          node["scale"].numbers_or<3>({1, 1, 1})};
}

// The node and the property that a channel moves, or -1. KHR_animation_pointer spells them as
// "/nodes/7/rotation".
std::pair<int, std::string> target_of(const Json& target, std::size_t nodes) {
  const std::string path = target["path"].text();
  if (path != "pointer") return {target["node"].index_or_none(nodes), path};
  const Json pointer = target["extensions"]["KHR_animation_pointer"]["pointer"];
  const std::string text = pointer.text();
  constexpr std::string_view start = "/nodes/";
  if (!text.starts_with(start)) return {-1, {}};
  std::size_t node = 0;
  const auto [end, error] = std::from_chars(&text[start.size()], &text[text.size()], node);
  if (error != std::errc() || *end != '/' || node >= nodes) pointer.fail("is out of range");
  return {static_cast<int>(node), end + 1};
}

Animation animation_of(const Json& json, std::size_t nodes, std::size_t accessors) {
  static const std::map<std::string, Channel> channels{{"translation", Channel::translation},
                                                       {"rotation", Channel::rotation},
                                                       {"scale", Channel::scale}};
  static const std::map<std::string, Interpolation> interpolations{
      {"", Interpolation::linear},
      {"LINEAR", Interpolation::linear},
      {"STEP", Interpolation::step},
      {"CUBICSPLINE", Interpolation::cubic}};
  Animation animation{json.name(), {}};
  // Read once each, however many channels share them.
  std::vector<Curve> samplers;
  for (const Json& sampler : json["samplers"].items()) {
    const auto interpolation = interpolations.find(sampler["interpolation"].text());
    if (interpolation == interpolations.end()) sampler["interpolation"].fail("is unknown");
    samplers.push_back({.interpolation = interpolation->second,
                        .times = sampler["input"].index(accessors),
                        .values = sampler["output"].index(accessors)});
  }
  for (const Json& item : json["channels"].items()) {
    const auto [node, property] = target_of(item["target"], nodes);
    const auto channel = channels.find(property);
    if (channel == channels.end() || node < 0) continue;
    Curve& curve = animation.curves.emplace_back(samplers[item["sampler"].index(samplers.size())]);
    curve.node = node;
    curve.channel = channel->second;
  }
  return animation;
}

Document document_of(const Json& root) {
  check_version_and_extensions(root);
  Document document;
  for (const Json& item : root["buffers"].items()) {
    document.buffers.push_back({item["uri"] ? std::optional(item["uri"].text()) : std::nullopt,
                                item["byteLength"].whole()});
  }
  for (const Json& item : root["bufferViews"].items()) {
    document.views.push_back(view_of(item, document));
  }
  for (const Json& item : root["accessors"].items()) {
    document.accessors.push_back(accessor_of(item, document.views.size()));
  }
  for (const Json& item : root["meshes"].items()) {
    document.meshes.push_back(mesh_of(item, document.accessors.size()));
  }
  const std::vector<Json> nodes = root["nodes"].items();
  for (const Json& item : root["skins"].items()) {
    document.skins.push_back(
        {item["joints"].indices(nodes.size()),
         item["inverseBindMatrices"].index_or_none(document.accessors.size())});
  }
  for (const Json& item : root["animations"].items()) {
    document.animations.push_back(animation_of(item, nodes.size(), document.accessors.size()));
  }
  for (const Json& item : nodes) {
    const Transform transform = transform_of(item);
    document.nodes.push_back(
        {item.name(), transform, item["matrix"].numbers_or(compose(transform)),
         item["children"].indices(nodes.size()), item["mesh"].index_or_none(document.meshes.size()),
         item["skin"].index_or_none(document.skins.size()), item["weights"].numbers(),
         static_cast<bool>(item["extensions"]["EXT_mesh_gpu_instancing"])});
  }
  // A library of meshes, which no node places.
  for (std::size_t i = 0; nodes.empty() && i < document.meshes.size(); ++i) {
    document.nodes.push_back({.mesh = static_cast<int>(i)});
  }
  if (const std::vector<Json> scenes = root["scenes"].items(); !scenes.empty() && !nodes.empty()) {
    const int scene = std::max(root["scene"].index_or_none(scenes.size()), 0);
    document.scene = scenes[scene]["nodes"].indices(nodes.size());
  }
  return document;
}

}  // namespace

Document parse_document(const std::string& json) {
  simdjson::dom::parser parser;
  simdjson::dom::element root;
  const simdjson::error_code error = parser.parse(json).get(root);
  if (error == simdjson::MEMALLOC) throw std::bad_alloc();
  if (error == simdjson::UTF8_ERROR) malformed("its JSON is not UTF-8");
  if (error == simdjson::DEPTH_ERROR)
    malformed("its JSON is nested more than " + std::to_string(parser.max_depth()) + " deep");
  if (error != simdjson::SUCCESS) {
    malformed(std::string("the file is cut off or is not valid JSON: ") +
              simdjson::error_message(error));
  }
  return document_of({root, ""});
}

}  // namespace billow::io::gltf
