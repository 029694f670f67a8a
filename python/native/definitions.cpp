// Meshes, the parameter table, and definitions that are read and changed by name.
#include <algorithm>

#include "billow/garment.hpp"
#include "billow/shapes.hpp"
#include "binding.hpp"

namespace billow::python {
namespace {

template <class Number>
std::vector<Number> copy_of(const Input<Number>& array) {
  return {array.data(), array.data() + array.size()};
}

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

template <auto member, std::size_t columns>
auto shared_member(const MeshHandle& handle) {
  const auto& numbers = (*handle.mesh).*member;
  return share(numbers.data(), {numbers.size() / columns, columns}, handle.mesh);
}

MeshHandle make_mesh(const Input<float>& positions, const Input<std::uint32_t>& triangles,
                     const Input<float>& uvs, const Input<std::uint16_t>& joints,
                     const Input<float>& weights, const std::vector<std::string>& joint_names) {
  Mesh mesh{copy_of(positions), copy_of(triangles), copy_of(uvs), copy_of(joints),
            copy_of(weights)};
  if (!joint_names.empty()) {
    Rig rig;
    for (const std::string& name : joint_names) rig.joints.push_back({.name = name});
    mesh.rig = std::make_shared<const Rig>(std::move(rig));
  }
  validate(mesh);
  return {std::make_shared<const Mesh>(std::move(mesh))};
}

const Rig& rig_of(const MeshHandle& handle) {
  static const Rig none;
  return handle.mesh->rig ? *handle.mesh->rig : none;
}

Array<float> pose_in_clip(const MeshHandle& handle, std::optional<std::size_t> clip, double time) {
  const Rig& rig = rig_of(handle);
  return rows_of(skin_matrices(rig, clip ? &rig.clips.at(*clip) : nullptr, time));
}

nb::object get(const Definition& definition, std::string_view name) {
  const Value value = get_parameter(definition.def, name);
  if (const auto* flag = std::get_if<bool>(&value)) return nb::cast(*flag);
  if (const auto* number = std::get_if<double>(&value)) return nb::cast(*number);
  if (const auto* word = std::get_if<std::string>(&value)) return nb::cast(*word);
  if (const auto* list = std::get_if<std::vector<double>>(&value)) return nb::cast(*list);
  if (const auto* mesh = std::get_if<SharedMesh>(&value)) return nb::cast(MeshHandle{*mesh});
  const auto* array = std::get_if<SharedArray>(&value);
  if (array == nullptr) return nb::none();
  const std::size_t columns = find_parameter(definition.def, name).columns;
  return nb::cast(share(array->values().data(), {array->values().size() / columns, columns},
                        std::make_shared<SharedArray>(*array)));
}

Definition default_of(std::string_view kind) {
  for (const BodyDef& def : default_definitions()) {
    if (kind_name(def) == kind) return {def};
  }
  reject("there is no kind of body called " + std::string(kind));
}

const ClothDef& cloth_of(const Definition& definition) {
  const auto* cloth = std::get_if<ClothDef>(&definition.def);
  if (cloth == nullptr) reject("the definition must be a cloth's");
  return *cloth;
}

Definition with_fabric_numbers(const Definition& definition) {
  ClothDef cloth = cloth_of(definition);
  const Fabric fabric = fabric_of(cloth);
#define BILLOW_COPY_MEMBER(type, name, ...) cloth.name = fabric.name;
  BILLOW_FABRIC_PARAMETERS(BILLOW_COPY_MEMBER)
#undef BILLOW_COPY_MEMBER
  return {cloth};
}

void bind_meshes(nb::module_& module) {
  nb::class_<MeshHandle>(module, "Mesh")
      .def("positions", shared_member<&Mesh::positions, 3>)
      .def("triangles", shared_member<&Mesh::triangles, 3>)
      .def("uvs", shared_member<&Mesh::uvs, 2>)
      .def("joints", shared_member<&Mesh::joints, 4>)
      .def("weights", shared_member<&Mesh::weights, 4>)
      .def("joint_names", [](const MeshHandle& mesh) { return names_of(rig_of(mesh).joints); })
      .def("clip_names", [](const MeshHandle& mesh) { return names_of(rig_of(mesh).clips); })
      .def("skin_matrices", pose_in_clip, nb::arg("clip").none(), nb::arg("time"))
      .def("address", [](const MeshHandle& handle) {
        return reinterpret_cast<std::uintptr_t>(handle.mesh.get());
      });
  module.def("make_mesh", make_mesh);
  module.def("builtin_mesh", [](std::string_view name, int fineness) {
    return MeshHandle{builtin_mesh(name, fineness)};
  });
  module.attr("default_fineness") = default_fineness;
}

void bind_parameters(nb::module_& module) {
  using Type = ParameterType;
  nb::enum_<Type>(module, "ParameterType")
      .value("NUMBER", Type::number)
      .value("INTEGER", Type::integer)
      .value("NUMBERS", Type::numbers)
      .value("INTEGERS", Type::integers)
      .value("WARP_WEFT", Type::warp_weft)
      .value("CHOICE", Type::choice)
      .value("COUNT", Type::count)
      .value("PINS", Type::pins)
      .value("ARRAY", Type::array)
      .value("MESH", Type::mesh)
      .value("FLAG", Type::flag)
      .value("TEXT", Type::text);
  nb::class_<Parameter>(module, "Parameter")
      .def_ro("name", &Parameter::name)
      .def_ro("type", &Parameter::type)
      .def_ro("optional", &Parameter::optional)
      .def_ro("unit", &Parameter::unit)
      .def_ro("restarts", &Parameter::restarts)
      .def_ro("columns", &Parameter::columns)
      .def_ro("help", &Parameter::help)
      .def_prop_ro("choices", [](const Parameter& parameter) {
        return std::vector(parameter.choices.begin(), parameter.choices.end());
      });
  module.def("nearest_name", [](std::string_view name, const std::vector<std::string>& known) {
    return std::string(
        nearest_name(name, std::vector<std::string_view>(known.begin(), known.end())));
  });
}

}  // namespace

Array<float> rows_of(std::span<const Matrix> matrices) {
  std::vector<float> numbers;
  for (const Matrix& matrix : matrices) numbers.insert(numbers.end(), matrix.begin(), matrix.end());
  return rows_of(std::move(numbers), 16);
}

Value to_value(nb::handle given) {
  if (given.is_none()) return {};
  if (nb::isinstance<nb::bool_>(given)) return nb::cast<bool>(given);
  if (nb::isinstance<nb::float_>(given)) return nb::cast<double>(given);
  if (nb::isinstance<nb::str>(given)) return nb::cast<std::string>(given);
  if (nb::isinstance<nb::list>(given)) return nb::cast<std::vector<double>>(given);
  if (nb::isinstance<MeshHandle>(given)) return nb::cast<MeshHandle>(given).mesh;
  return SharedArray(copy_of(nb::cast<Input<float>>(given)));
}

Changes to_changes(const nb::dict& keys) {
  Changes changes;
  for (const auto& [name, value] : keys)
    changes.emplace_back(nb::cast<std::string>(name), to_value(value));
  // The other keys' defaults and lengths follow this one.
  std::ranges::stable_partition(changes, [](const auto& key) { return key.first == "dimensions"; });
  return changes;
}

BodyDef changed(BodyDef def, const Changes& changes) {
  for (const auto& [name, value] : changes) set_parameter(def, name, value);
  return def;
}

void bind_definitions(nb::module_& module) {
  bind_meshes(module);
  bind_parameters(module);
  module.def("kinds", [] {
    std::vector<std::string_view> names;
    for (const BodyDef& def : default_definitions()) names.push_back(kind_name(def));
    return names;
  });
  module.def("default_of", default_of);
  module.attr("max_magnitude") = max_magnitude;
  nb::class_<Definition>(module, "Definition")
      .def("kind", [](const Definition& self) { return kind_name(self.def); })
      .def("elements", [](const Definition& self) { return element_count(self.def); })
      .def("dimensions", [](const Definition& self) { return dimensions(self.def); })
      .def("parameters",
           [](const Definition& self) {
             return std::vector(parameters(self.def).begin(), parameters(self.def).end());
           })
      .def("get", get)
      .def("equals", [](const Definition& a, const Definition& b) { return a.def == b.def; })
      .def("changed",
           [](const Definition& self, const nb::dict& keys) {
             Definition result{changed(self.def, to_changes(keys))};
             validate_change(self.def, result.def);
             return result;
           })
      .def("with_fabric_numbers", with_fabric_numbers)
      .def("top_edge", [](const Definition& self) { return outline_of(cloth_of(self)).top_edge; })
      .def("surface", [](const Definition& self) { return MeshHandle{mesh_of(cloth_of(self))}; });
}

}  // namespace billow::python
