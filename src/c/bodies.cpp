// Bodies and their parameters, by way of the parameter table.
#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include "arrays.hpp"
#include "billow/garment.hpp"
#include "boundary.hpp"

namespace billow::c {
namespace {

Value value_of(const Parameter& parameter, const billow_value& value) {
  switch (value.type) {
    case BILLOW_NONE:
      return {};
    case BILLOW_FLAG:
      return value.number != 0;
    case BILLOW_NUMBER:
      return value.number;
    case BILLOW_TEXT:
      return std::string(required(value.text, parameter.name));
    case BILLOW_ARRAY: {
      Input array(value.array, parameter.name);
      if (parameter.type != ParameterType::array) return array.as_list().copy<double>();
      parameter.columns == 1 ? array.as_list() : array.with_columns(parameter.columns);
      return SharedArray(array.with_at_most(max_elements).copy<float>());
    }
    case BILLOW_MESH:
      return find(value.mesh)->mesh;
    default:
      reject(parameter.name, "has a value of the unknown type " + std::to_string(value.type));
  }
}

// It points into `value`.
billow_value view_of(const Parameter& parameter, const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return billow_flag(*flag);
  if (const auto* number = std::get_if<double>(&value)) return billow_number(*number);
  if (const auto* text = std::get_if<std::string>(&value)) return billow_text(text->c_str());
  if (const auto* list = std::get_if<std::vector<double>>(&value))
    return billow_list(list->data(), list->size());
  if (const auto* array = std::get_if<SharedArray>(&value))
    return billow_array(c::view_of(array->values(), parameter.columns));
  if (const auto* mesh = std::get_if<SharedMesh>(&value))
    return billow_mesh_value(adopt(MeshEntry{*mesh}));
  return billow_none();
}

void apply(BodyDef& def, const billow_setting* settings, std::size_t count) {
  // `dimensions` goes first, since it returns other keys to their defaults.
  for (const bool first : {true, false}) {
    for (const billow_setting& setting : span_of(settings, count, "settings")) {
      const std::string_view name = required(setting.name, "name");
      if ((name == "dimensions") == first)
        set_parameter(def, name, value_of(find_parameter(def, name), setting.value));
    }
  }
}

const ClothDef& cloth_of(const World& world, billow_body body) {
  const auto* cloth = std::get_if<ClothDef>(&world.definition({body.id}));
  if (cloth == nullptr) reject("body", "must be a cloth");
  return *cloth;
}

int value_type(ParameterType type) {
  switch (type) {
    case ParameterType::number:
    case ParameterType::integer:
    case ParameterType::count:
      return BILLOW_NUMBER;
    case ParameterType::choice:
    case ParameterType::text:
      return BILLOW_TEXT;
    case ParameterType::flag:
      return BILLOW_FLAG;
    case ParameterType::mesh:
      return BILLOW_MESH;
    default:
      return BILLOW_ARRAY;
  }
}

// A parameter table in C's terms, with the text that it points to.
class Table {
 public:
  explicit Table(std::span<const Parameter> parameters) {
    for (const Parameter& parameter : parameters) {
      std::string choices;
      for (const std::string_view word : parameter.choices)
        choices.append(choices.empty() ? "" : " ").append(word);
      const ParameterType type = parameter.type;
      rows.push_back({.name = keep(parameter.name),
                      .unit = keep(parameter.unit),
                      .help = keep(parameter.help),
                      .choices = keep(choices),
                      .type = value_type(type),
                      .columns = parameter.columns,
                      .low = parameter.range.low,
                      .high = parameter.range.high,
                      .whole = type == ParameterType::integer || type == ParameterType::integers ||
                               type == ParameterType::count || type == ParameterType::pins,
                      .optional = parameter.optional,
                      .restarts = parameter.restarts});
    }
  }

  std::vector<billow_parameter> rows;

 private:
  const char* keep(std::string_view text) { return texts_.emplace_back(text).c_str(); }

  std::deque<std::string> texts_;
};

}  // namespace

BodyDef definition_of(const billow_definition& definition) {
  const std::string_view kind = required(definition.kind, "kind");
  const auto found = std::ranges::find(default_definitions(), kind, kind_name);
  if (found == default_definitions().end()) {
    std::string known;
    for (const BodyDef& def : default_definitions())
      known.append(known.empty() ? "\"" : " or \"").append(kind_name(def)) += '"';
    reject("kind", "must be " + known + ", not \"" + std::string(kind) + '"');
  }
  BodyDef def = *found;
  apply(def, definition.settings, definition.count);
  return def;
}

}  // namespace billow::c

using namespace billow;
using namespace billow::c;

billow_value billow_none() {
  return {.type = BILLOW_NONE};
}

billow_value billow_flag(bool flag) {
  return {.type = BILLOW_FLAG, .number = flag ? 1.0 : 0.0};
}

billow_value billow_number(double number) {
  return {.type = BILLOW_NUMBER, .number = number};
}

billow_value billow_text(const char* text) {
  return {.type = BILLOW_TEXT, .text = text};
}

billow_value billow_list(const double* numbers, size_t count) {
  return billow_array({numbers, count, 1, BILLOW_FLOAT64, sizeof(double)});
}

billow_value billow_array(billow_input array) {
  return {.type = BILLOW_ARRAY, .array = array};
}

billow_value billow_mesh_value(billow_mesh mesh) {
  return {.type = BILLOW_MESH, .mesh = mesh};
}

billow_status billow_parameters(billow_definition definition, const billow_parameter** parameters,
                                size_t* count) {
  return guarded([&] {
    required(parameters, "parameters");
    required(count, "count");
    const std::span<const Parameter> source = billow::parameters(definition_of(definition));
    static std::mutex mutex;
    static auto& tables = *new std::map<const Parameter*, Table>;
    const std::scoped_lock lock(mutex);
    *parameters = tables.try_emplace(source.data(), source).first->second.rows.data();
    *count = source.size();
  });
}

billow_status billow_add(billow_world world, const char* kind, const billow_setting* settings,
                         size_t count, billow_body* body) {
  return with(world, [&](World& self) {
    const Body added = self.add(definition_of({kind, settings, count}));
    if (body != nullptr) *body = {added.id};
  });
}

billow_status billow_remove(billow_world world, billow_body body) {
  return with(world, [&](World& self) { self.remove({body.id}); });
}

billow_status billow_set(billow_world world, billow_body body, const char* name,
                         billow_value value) {
  const billow_setting setting{name, value};
  return billow_update(world, body, &setting, 1);
}

billow_status billow_update(billow_world world, billow_body body, const billow_setting* settings,
                            size_t count) {
  return with(world, [&](World& self) {
    BodyDef def = self.definition({body.id});
    apply(def, settings, count);
    self.update({body.id}, def);
  });
}

billow_status billow_get(billow_world world, billow_body body, const char* name,
                         billow_value* value) {
  return with(world, [&](World& self, WorldEntry& entry) {
    required(value, "value");
    const BodyDef& def = self.definition({body.id});
    const Parameter& parameter = find_parameter(def, required(name, "name"));
    entry.value = get_parameter(def, parameter.name);
    *value = view_of(parameter, entry.value);
  });
}

billow_status billow_describe_body(billow_world world, billow_body body, billow_body_info* info) {
  return with(world, [&](World& self) {
    const BodyDef& def = self.definition({body.id});
    // The names of the kinds are literals, so they end with a zero.
    *required(info, "info") = {
        .kind = kind_name(def).data(),  // NOLINT(bugprone-suspicious-stringview-data-usage)
        .elements = element_count(def),
        .columns = static_cast<size_t>(column_count(def)),
        .dimensions = static_cast<size_t>(dimensions(def))};
  });
}

billow_status billow_cloth_mesh(billow_world world, billow_body cloth, billow_mesh* mesh) {
  return with(world, [&](World& self) {
    required(mesh, "mesh");
    *mesh = adopt(MeshEntry{mesh_of(cloth_of(self, cloth))});
  });
}

billow_status billow_top_edge(billow_world world, billow_body cloth, billow_input* vertices) {
  return with(world, [&](World& self, WorldEntry& entry) {
    required(vertices, "vertices");
    entry.edge = outline_of(cloth_of(self, cloth)).top_edge;
    *vertices = c::view_of<int>(entry.edge, 1);
  });
}

billow_status billow_report_cloth(billow_world world, billow_body cloth, double frame_time,
                                  billow_cloth_report* report) {
  return with(world, [&](World& self, WorldEntry& entry) {
    required(report, "report");
    const ClothReport found = self.report({cloth.id}, frame_time);
    *report = {.substeps = found.substeps,
               .stretch = {found.stretch.warp, found.stretch.weft},
               .bend = found.bend,
               .warnings = entry.keep(found.warnings)};
  });
}
