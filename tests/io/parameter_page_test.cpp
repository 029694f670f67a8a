// Makes the tables of docs/parameters.md, and checks that the page has them.
#include <format>

#include "billow/io/scene.hpp"
#include "io/scratch.hpp"

namespace billow::test {
namespace {

std::string number_text(double number) {
  return std::format("{:.10g}", number);
}

std::string range_text(Range range) {
  const auto end = [](double number) {
    return std::abs(number) == max_magnitude ? std::format("{}1e9", number < 0 ? "-" : "")
                                             : number_text(number);
  };
  return end(range.low) + " to " + end(range.high);
}

std::string default_text(const Value& value) {
  // Defaults are floats, which have no more digits than this.
  if (const auto* number = std::get_if<double>(&value)) return std::format("{:.7g}", *number);
  if (const auto* word = std::get_if<std::string>(&value)) return '"' + *word + '"';
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  const auto* list = std::get_if<std::vector<double>>(&value);
  if (list == nullptr) return "\"none\"";
  std::string items;
  for (const double item : *list) items += (items.empty() ? "" : ", ") + default_text(item);
  return '[' + items + ']';
}

std::string type_text(const Parameter& parameter) {
  switch (parameter.type) {
    case ParameterType::number:
      return range_text(parameter.range);
    case ParameterType::integer:
    case ParameterType::count:
      return "whole, " + range_text(parameter.range);
    case ParameterType::numbers:
      return std::format("{} numbers, {}", parameter.columns, range_text(parameter.range));
    case ParameterType::integers:
      return std::format("{} whole numbers, {}", parameter.columns, range_text(parameter.range));
    case ParameterType::warp_weft:
      return "1 or 2 numbers, " + range_text(parameter.range);
    case ParameterType::choice:
      return {};
    case ParameterType::pins:
      return "a list of indices";
    case ParameterType::array:
      if (parameter.columns == 1) return "a painted channel, a `.npy` file of shape (n,)";
      return std::format("a `.npy` file of shape (n, {})", parameter.columns);
    case ParameterType::mesh:
      return "a [mesh file](meshes.md)";
    case ParameterType::flag:
      return "`true`, `false`";
    case ParameterType::text:
      return "a name";
  }
  return {};
}

std::string key_text(const io::Scene& /*scene*/, std::string_view name) {
  return std::format("`{}`", name);
}

std::string key_text(const BodyDef& def, std::string_view name) {
  std::string nested;
  for (const std::string& key : io::scene_keys(def, name)) {
    if (key != name) nested += std::format("{}`{}`", nested.empty() ? "" : ", ", key);
  }
  return nested.empty() ? std::format("`{}`", name) : std::format("{} (`{}`)", nested, name);
}

template <class Owner>
std::string table(const std::string& heading, std::span<const Parameter> parameters,
                  const Owner& defaults) {
  std::string text = "\n## " + heading + "\n\n" +
                     "| Key | Default | Unit | Accepts | Meaning |\n|---|---|---|---|---|\n";
  for (const Parameter& parameter : parameters) {
    std::string accepts = type_text(parameter);
    for (const std::string_view word : parameter.choices)
      accepts += std::format("{}`\"{}\"`", accepts.empty() ? "" : ", ", word);
    if (parameter.optional) accepts += ", `\"none\"`";
    text += std::format("| {}{} | `{}` | {} | {} | {} |\n", key_text(defaults, parameter.name),
                        parameter.restarts ? " ↺" : "",
                        default_text(get_parameter(defaults, parameter.name)), parameter.unit,
                        accepts, parameter.help);
  }
  return text;
}

TEST_CASE("docs/parameters.md matches the parameter tables") {
  const fs::path file = fs::path(BILLOW_TESTS_FOLDER) / "../docs/parameters.md";
  const std::string marker = "<!-- The rest of this page is generated. -->\n";
  const std::size_t end = contents(file).find(marker);
  REQUIRE(end != std::string::npos);

  std::string page = contents(file).substr(0, end) + marker;
  page += table("The scene", io::scene_parameters(), io::Scene{});
  for (const BodyDef& def : default_definitions()) {
    page += table(std::format("`[[{}]]`", kind_name(def)), parameters(def), def);
    if (!std::holds_alternative<ParticlesDef>(def)) continue;
    const BodyDef spatial = ParticlesDef{.dimensions = 3};
    std::vector<Parameter> changed;
    for (const Parameter& parameter : parameters(spatial)) {
      if (parameter.name == "dimensions") continue;
      if (get_parameter(spatial, parameter.name) != get_parameter(def, parameter.name) ||
          parameter.unit != find_parameter(def, parameter.name).unit ||
          parameter.columns != find_parameter(def, parameter.name).columns) {
        changed.push_back(parameter);
      }
    }
    page += table("`[[particles]]`: what differs with `dimensions = 3`", changed, spatial);
  }
  if (std::getenv("BILLOW_REFRESH_DOCS") != nullptr) std::ofstream(file) << page;
  const bool current = contents(file) == page;
  CHECK_MESSAGE(current, "The page is stale. Run: BILLOW_REFRESH_DOCS=1 ./dev test -R '^io$'");
}

}  // namespace
}  // namespace billow::test
