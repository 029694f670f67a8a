// The calls of World. A body is its id.
#include <algorithm>

#include "billow/io/mesh_file.hpp"
#include "binding.hpp"
#include "session.hpp"

namespace billow::python {
namespace {

using Id = std::uint64_t;

void construct(Session* self, const std::vector<Definition>& bodies, std::string_view backend,
               int threads) {
  std::vector<BodyDef> defs;
  defs.reserve(bodies.size());
  for (const Definition& body : bodies) defs.push_back(body.def);
  const Unlocked python;
  fit_capacities(defs);
  new (self) Session(World(defs, to_options(backend, threads)));
}

std::vector<Id> bodies(Session& self) {
  return self.use([](World& world) {
    std::vector<Id> ids;
    for (const Body body : world.bodies()) ids.push_back(body.id);
    return ids;
  });
}

Id add(Session& self, const Definition& definition) {
  Body body;
  self.change(body, [&](World& world) { body = world.add(definition.def); });
  return body.id;
}

void set(Session& self, Id id, const nb::dict& keys) {
  const Changes changes = to_changes(keys);
  self.change({id},
              [&](World& world) { world.update({id}, changed(world.definition({id}), changes)); });
}

void grab(Session& self, Id id, const Input<std::uint32_t>& elements, const Input<float>& targets) {
  if (targets.size() != 3 * elements.size()) reject("targets must have x, y, z for each element");
  self.use([&](World& world) {
    const float* target = targets.data();
    for (const std::uint32_t element : numbers_of(elements)) {
      world.grab({id}, element, {target[0], target[1], target[2]});
      target += 3;
    }
  });
}

void release(Session& self, Id id, const Input<std::uint32_t>& elements) {
  self.use([&](World& world) {
    for (const std::uint32_t element : numbers_of(elements)) world.release({id}, element);
  });
}

void pose(Session& self, Id id, const Input<float>& numbers) {
  std::vector<Matrix> matrices(numbers.size() / 16);
  for (std::size_t i = 0; i < matrices.size(); ++i)
    std::copy_n(numbers.data() + 16 * i, 16, matrices[i].begin());
  self.change({id}, [&](World& world) { world.pose({id}, matrices); });
}

Array<float> read(Session& self, Id id, std::string_view field, std::size_t first,
                  std::optional<std::size_t> count) {
  Slice slice;
  const Buffer numbers = self.use([&](World& world) {
    const Selection all = select(world, {{id}}, field);
    first = std::min(first, all.elements);
    slice = {first, std::min(count.value_or(all.elements), all.elements - first), all.first_column,
             all.columns};
    Buffer out = make_buffer(slice.count * slice.columns);
    world.read({id}, slice, {out.get(), slice.count * slice.columns});
    return out;
  });
  return share(numbers.get(), {slice.count, static_cast<std::size_t>(slice.columns)}, numbers);
}

Array<const float> view(Session& self, Id id, std::string_view field) {
  Selection all;
  const Buffer numbers =
      self.use([&](World& world) { return self.view(all = select(world, {{id}}, field)); });
  return share<const float>(numbers.get(), {all.elements, static_cast<std::size_t>(all.columns)},
                            numbers);
}

nb::bytes hits(Session& self, Id id) {
  static_assert(sizeof(ParticleHit) == 48, "billow/reports.py has the same layout");
  const std::vector<ParticleHit> all = self.use([&](World& world) {
    const std::span<const ParticleHit> taken = world.hits({id});
    return std::vector(taken.begin(), taken.end());
  });
  return nb::bytes(all.data(), all.size() * sizeof(ParticleHit));
}

// billow/reports.py has a class for each of these dictionaries.
#define BILLOW_PUT(name) fields[#name] = report.name

nb::dict census(Session& self, Id id) {
  const ParticleReport report = self.use([&](World& world) { return world.census({id}); });
  const nb::dict fields;
  BILLOW_PUT(alive);
  BILLOW_PUT(born);
  BILLOW_PUT(replaced);
  BILLOW_PUT(lost_hits);
  return fields;
}

nb::dict fields_of(const Repairs& report) {
  const nb::dict fields;
  BILLOW_PUT(welded_vertices);
  BILLOW_PUT(unused_vertices);
  BILLOW_PUT(empty_faces);
  BILLOW_PUT(duplicate_faces);
  BILLOW_PUT(reversed_faces);
  BILLOW_PUT(branching_edges);
  return fields;
}

nb::dict cloth_report(Session& self, Id id, double frame_time) {
  const ClothReport report =
      self.use([&](World& world) { return io::report_cloth(world, {id}, frame_time); });
  const nb::dict fields;
  fields["repairs"] = fields_of(report.repairs);
  fields["stretch"] = std::pair(report.stretch.warp, report.stretch.weft);
  BILLOW_PUT(substeps);
  BILLOW_PUT(bend);
  BILLOW_PUT(warnings);
  return fields;
}

nb::dict contacts(Session& self) {
  const ContactReport report = self.use([](World& world) { return world.contacts(); });
  const nb::dict fields;
  BILLOW_PUT(pairs);
  BILLOW_PUT(crossings);
  BILLOW_PUT(sunken);
  BILLOW_PUT(start_crossings);
  BILLOW_PUT(start_sunken);
  BILLOW_PUT(overflows);
  BILLOW_PUT(warnings);
  return fields;
}

nb::dict solid(Session& self, Id id) {
  const Solid report = self.use([&](World& world) { return world.solid({id}); });
  const nb::dict fields;
  BILLOW_PUT(center);
  BILLOW_PUT(axes);
  BILLOW_PUT(half_size);
  BILLOW_PUT(radius);
  return fields;
}

#undef BILLOW_PUT

Array<float> matrices(Session& self, Id id) {
  return rows_of(self.use([&](World& world) {
    const std::span<const Matrix> now = world.matrices({id});
    return std::vector(now.begin(), now.end());
  }));
}

nb::bytes save(Session& self) {
  const std::vector<std::byte> bytes = self.use([](World& world) { return world.save(); });
  return nb::bytes(bytes.data(), bytes.size());
}

void restore(Session& self, const Input<std::uint8_t>& checkpoint) {
  self.change([&](World& world) { world.restore(std::as_bytes(numbers_of(checkpoint))); });
}

}  // namespace

void bind_world(nb::module_& module) {
  using Self = Session;
  nb::class_<Session>(module, "World")
      .def("__init__", construct)
      .def("bodies", bodies)
      .def("add", add)
      .def("remove", [](Self& self, Id id) { self.use([&](World& world) { world.remove({id}); }); })
      .def("definition",
           [](Self& self, Id id) {
             return self.use([&](World& world) { return Definition{world.definition({id})}; });
           })
      .def("update",
           [](Self& self, Id id, const Definition& to) {
             self.change({id}, [&](World& world) { world.update({id}, to.def); });
           })
      .def("set", set)
      .def("reset_all", [](Self& self) { self.change([](World& world) { world.reset(); }); })
      .def("reset", [](Self& self,
                       Id id) { self.change({id}, [&](World& world) { world.reset(Body{id}); }); })
      .def("grab", grab)
      .def("release", release)
      .def("pose", pose)
      .def(
          "teleport",
          [](Self& self, Id id) { self.change({id}, [&](World& world) { world.teleport({id}); }); })
      .def(
          "burst",
          [](Self& self, Id id, int count, std::optional<Float3> position) {
            self.use([&](World& world) { world.burst({id}, count, position); });
          },
          nb::arg("id"), nb::arg("count"), nb::arg("position").none())
      .def("hits", hits)
      .def("census", census)
      .def("step", nb::overload_cast<double, int>(&Session::step))
      .def("settle", nb::overload_cast<double, double>(&Session::settle))
      .def("finish", [](Self& self) { self.use([](World& world) { world.finish(); }); })
      .def("read", read, nb::arg("id"), nb::arg("field"), nb::arg("first"), nb::arg("count").none())
      .def("view", view)
      .def("write",
           [](Self& self, Id id, std::size_t first, const Input<float>& rows) {
             self.change({id}, [&](World& world) { world.write({id}, first, numbers_of(rows)); });
           })
      .def("save", save)
      .def("restore", restore)
      .def("report", cloth_report)
      .def("solid", solid)
      .def("matrices", matrices)
      .def("contacts", contacts)
      .def("backend",
           [](Self& self) {
             return self.use([](World& world) { return backend_name(world.backend()); });
           })
      .def("device_name",
           [](Self& self) { return self.use([](World& world) { return world.device_name(); }); });
}

}  // namespace billow::python
