// billow-typegen FILE: writes the parameter tables, their types and the Look as TypeScript.
#include <exception>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <span>
#include <string>

#include "billow/billow.hpp"
#include "billow/look.hpp"
#include "billow/shapes.hpp"

namespace billow {
namespace {

struct TypeNames {
  const char* word;
  std::string typescript;  // empty when the choices say it all
};

std::string tuple_of(int numbers) {
  std::string text = "readonly [number";
  for (int i = 1; i < numbers; ++i) text += ", number";
  return text + ']';
}

TypeNames names_of(const Parameter& parameter) {
  switch (parameter.type) {
    case ParameterType::number:
      return {"number", "number"};
    case ParameterType::integer:
      return {"integer", "number"};
    case ParameterType::numbers:
      return {"numbers", tuple_of(parameter.columns)};
    case ParameterType::integers:
      return {"integers", tuple_of(parameter.columns)};
    case ParameterType::warp_weft:
      return {"warp_weft", "number | " + tuple_of(2)};
    case ParameterType::choice:
      return {"choice", ""};
    case ParameterType::count:
      return {"count", "number"};
    case ParameterType::pins:
      return {"pins", "Numbers"};
    case ParameterType::array:
      return {"array", "Numbers"};
    case ParameterType::mesh:
      return {"mesh", "MeshData"};
    case ParameterType::flag:
      return {"flag", "boolean"};
    case ParameterType::text:
      return {"text", "string"};
  }
  return {};
}

// With the digits that a float holds, so that 0.9F is 0.9.
void print(std::ostream& out, double number) {
  out << std::setprecision(7) << number;
}

void print(std::ostream& out, bool flag) {
  out << std::boolalpha << flag;
}

void print(std::ostream& out, std::string_view text) {
  out << std::quoted(text);
}

void print(std::ostream& out, Range range) {
  out << std::setprecision(15) << '[' << range.low << ", " << range.high << ']';
}

void print(std::ostream& out, const Float3& colour);

template <class Item>
void print_list(std::ostream& out, std::span<const Item> items) {
  out << '[';
  for (const Item& item : items) {
    if (&item != items.data()) out << ", ";
    print(out, item);
  }
  out << ']';
}

void print(std::ostream& out, std::span<const std::string_view> words) {
  print_list(out, words);
}

void print(std::ostream& out, const Float3& colour) {
  print_list<float>(out, colour);
}

void print(std::ostream& out, std::span<const Float3> colours) {
  print_list(out, colours);
}

void print_value(std::ostream& out, const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) {
    print(out, *number);
  } else if (const auto* flag = std::get_if<bool>(&value)) {
    print(out, *flag);
  } else if (const auto* word = std::get_if<std::string>(&value)) {
    print(out, *word);
  } else if (const auto* list = std::get_if<std::vector<double>>(&value)) {
    print_list<double>(out, *list);
  } else {
    out << "null";
  }
}

#define PRINT_MEMBER(scope, name) out << #name ": ", print(out, scope name), out << ", "

void print_types(std::ostream& out) {
  out << "/** The parameters of each kind of body. */\nexport interface Definitions {\n";
  for (const BodyDef& def : default_definitions()) {
    out << "  " << kind_name(def) << ": {\n";
    for (const Parameter& parameter : parameters(def)) {
      out << "    /** " << parameter.help;
      if (!parameter.unit.empty()) out << " (" << parameter.unit << ')';
      out << ". @default ";
      print_value(out, get_parameter(def, parameter.name));
      out << " */\n    " << parameter.name << ": " << names_of(parameter).typescript;
      for (const std::string_view word : parameter.choices) out << " | " << std::quoted(word);
      const Parameter& spatial = std::holds_alternative<ParticlesDef>(def)
                                     ? find_parameter(ParticlesDef{.dimensions = 3}, parameter.name)
                                     : parameter;
      if (names_of(spatial).typescript != names_of(parameter).typescript)
        out << " | " << names_of(spatial).typescript;
      out << (spatial.optional ? " | null;\n" : ";\n");
    }
    out << "  };\n";
  }
  out << "}\n\n";
}

void print_parameters(std::ostream& out, const BodyDef& def) {
  for (const Parameter& parameter : parameters(def)) {
    out << "    { type: " << std::quoted(names_of(parameter).word) << ", default: ";
    print_value(out, get_parameter(def, parameter.name));
    out << ", ";
    PRINT_MEMBER(parameter., name);
    PRINT_MEMBER(parameter., optional);
    PRINT_MEMBER(parameter., choices);
    PRINT_MEMBER(parameter., unit);
    PRINT_MEMBER(parameter., range);
    PRINT_MEMBER(parameter., panel);
    PRINT_MEMBER(parameter., logarithmic);
    PRINT_MEMBER(parameter., switched_on);
    PRINT_MEMBER(parameter., restarts);
    PRINT_MEMBER(parameter., help);
    out << "columns: " << parameter.columns << " },\n";
  }
}

void print_tables(std::ostream& out) {
  out << "/** Every kind of body, with its table of parameters. */\n"
         "export const kinds: Readonly<Record<keyof Definitions, KindInfo>> = {\n";
  for (const BodyDef& def : default_definitions()) {
    out << "  " << kind_name(def) << ": { dimensions: " << dimensions(def) << ", parameters: [\n";
    print_parameters(out, def);
    out << "  ] },\n";
  }
  out << "};\n\n/** The same for particles with `dimensions: 3`. */\n"
         "export const spatialParticles: KindInfo = { dimensions: 3, parameters: [\n";
  print_parameters(out, ParticlesDef{.dimensions = 3});
  out << "] };\n\n";
}

void print_shapes(std::ostream& out) {
  out << "export const defaultFineness = " << default_fineness << ";\nexport type BuiltinName =";
  for (const std::string_view name : builtin_mesh_names()) out << " | " << std::quoted(name);
  out << ";\n\n";
}

void print_look(std::ostream& out) {
  out << "export const look = { ";
  PRINT_MEMBER(look::, particle_slow);
  PRINT_MEMBER(look::, particle_fast);
  PRINT_MEMBER(look::, particle_dimmest);
  PRINT_MEMBER(look::, node_slow);
  PRINT_MEMBER(look::, node_fast);
  PRINT_MEMBER(look::, node_full_speed);
  PRINT_MEMBER(look::, spring_rest);
  PRINT_MEMBER(look::, spring_stretched);
  PRINT_MEMBER(look::, spring_compressed);
  PRINT_MEMBER(look::, spring_full_strain);
  PRINT_MEMBER(look::, cloth_back);
  PRINT_MEMBER(look::, cloth_least_strain);
  PRINT_MEMBER(look::, cloth_full_strain);
  PRINT_MEMBER(look::, cloth_heat);
  PRINT_MEMBER(look::, collider);
  out << "fabrics: { ";
  int fabric = 0;
  for (const std::string_view word : find_parameter(ClothDef{}, "fabric").choices) {
    out << std::quoted(word) << ": ";
    print(out, look::fabric_colour(static_cast<FabricPreset>(fabric++)));
    out << ", ";
  }
  out << "} } as const;\n";
}

}  // namespace
}  // namespace billow

int main(int argc, char** argv) try {
  std::ofstream out(argc > 1 ? argv[1] : "tables.ts");
  out << "import type { KindInfo, MeshData, Numbers } from '../parameters.js';\n\n"
      << "export const version = " << std::quoted(billow::version()) << ";\n\n";
  billow::print_types(out);
  billow::print_tables(out);
  billow::print_shapes(out);
  billow::print_look(out);
  out.close();
  return out ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "billow-typegen: " << error.what() << '\n';
  return 1;
}
