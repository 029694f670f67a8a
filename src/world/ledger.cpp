#include "world/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "billow/error.hpp"

namespace billow::world {
namespace {

// Beyond this, a frame would no longer move a clock on.
constexpr double latest_time = 1e10;  // s
// Products of a few such numbers are still finite.
constexpr double largest_real = 1e30;

// The numbers that the format gives to Value's alternatives.
enum class Tag : std::uint8_t { none, flag, number, text, numbers, array, mesh };
static_assert(std::variant_size_v<Value> == static_cast<std::size_t>(Tag::mesh) + 1);

std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// What a shared pointer is to be saved from, or restored into.
template <class Thing>
Thing& contents(const Ledger& ledger, std::shared_ptr<const Thing>& shared) {
  if (ledger.restoring()) shared = std::make_shared<Thing>();
  return const_cast<Thing&>(*shared);
}

template <class Alternative>
Alternative& alternative(const Ledger& ledger, Value& value) {
  return ledger.restoring() ? value.emplace<Alternative>() : std::get<Alternative>(value);
}

using Settings = std::vector<std::pair<std::string, Value>>;

// All of them, since defaults may change.
Settings settings_of(const BodyDef& def) {
  Settings settings;
  for (const Parameter& parameter : parameters(def)) {
    // "auto" hides the number that it has reached, and keeps one that was set before it.
    if (parameter.type == ParameterType::count) {
      settings.emplace_back(parameter.name,
                            static_cast<double>(std::get<ParticlesDef>(def).count.value));
    }
    settings.emplace_back(parameter.name, get_parameter(def, parameter.name));
  }
  return settings;
}

[[noreturn]] void refuse_unknown(const std::string& what, const std::string& name) {
  throw Error(ErrorKind::bad_input, "it has the unknown " + what + " \"" + name.substr(0, 80) +
                                        "\", so it may be from a newer Billow");
}

BodyDef definition_of(const std::string& kind, const Settings& settings) {
  const std::span<const BodyDef> defaults = default_definitions();
  const auto found = std::ranges::find(defaults, kind, kind_name);
  if (found == defaults.end()) refuse_unknown("kind of body", kind);
  BodyDef def = *found;
  for (const auto& [name, value] : settings) {
    const std::span<const Parameter> known = parameters(def);
    if (std::ranges::find(known, name, &Parameter::name) == known.end())
      refuse_unknown(kind + " key", name);
    set_parameter(def, name, value);
  }
  return def;
}

}  // namespace

template <class Thing, class Keep>
void Ledger::once(Shelf<Thing>& shelf, Thing& thing, std::uint64_t identity, Keep keep_first) {
  const std::size_t next = restoring() ? shelf.things.size() : shelf.numbers.size() + 1;
  std::size_t number =
      restoring() || !thing ? 0 : shelf.numbers.emplace(identity, next).first->second;
  at_most(number, next);
  if (number == next) keep_first();
  if (!restoring()) return;
  if (number == next) shelf.things.push_back(thing);
  thing = shelf.things[number];
}

void Ledger::definition(BodyDef& def) {
  std::string kind(kind_name(def));
  Settings settings = restoring() ? Settings() : settings_of(def);
  (*this)(kind);
  each(settings, [&](auto& setting) {
    (*this)(setting.first);
    value(setting.second);
  });
  if (restoring()) def = definition_of(kind, settings);
}

void Ledger::value(Value& value) {
  auto tag = static_cast<Tag>(value.index());
  at_most(tag, Tag::mesh);
  if (tag == Tag::flag) (*this)(alternative<bool>(*this, value));
  if (tag == Tag::number) (*this)(alternative<double>(*this, value));
  if (tag == Tag::text) (*this)(alternative<std::string>(*this, value));
  if (tag == Tag::numbers) (*this)(alternative<std::vector<double>>(*this, value));
  if (tag == Tag::array) share(alternative<SharedArray>(*this, value));
  if (tag == Tag::mesh) share(alternative<SharedMesh>(*this, value));
}

void Ledger::share(SharedMesh& mesh) {
  once(meshes_, mesh, address_of(mesh.get()), [&] {
    Mesh& kept = contents(*this, mesh);
    (*this)(kept.positions, kept.triangles, kept.uvs, kept.joints, kept.weights);
    share(kept.rig);
    if (restoring()) validate(kept);
  });
}

void Ledger::share(std::shared_ptr<const Rig>& rig) {
  once(rigs_, rig, address_of(rig.get()), [&] {
    Rig& kept = contents(*this, rig);
    each(kept.joints, [&](Joint& joint) {
      (*this)(joint.name, joint.parent, joint.translation, joint.rotation, joint.scale,
              joint.inverse_bind);
    });
    each(kept.clips, [&](Clip& clip) {
      (*this)(clip.name);
      each(clip.tracks, [&](Track& track) {
        at_most(track.channel, Channel::scale);
        at_most(track.interpolation, Interpolation::cubic);
        (*this)(track.joint, track.times, track.values);
      });
    });
  });
}

void Ledger::share(SharedArray& array) {
  const std::span<const float> saved = array.values();
  once(arrays_, array, address_of(saved.data()), [&] {
    if (restoring()) {
      std::vector<float> values;
      (*this)(values);
      array = std::move(values);
    } else {
      same(saved.size());
      bytes(const_cast<float*>(saved.data()), saved.size_bytes());
    }
  });
}

void Ledger::stamp(std::uint64_t& stamp, std::uint64_t (*make)()) {
  once(stamps_, stamp, stamp, [&] {
    if (restoring()) stamp = make();
  });
}

void Ledger::body(std::uint32_t& id) {
  const auto low_word = [](Body body) { return static_cast<std::uint32_t>(body.id); };
  const auto found = std::ranges::lower_bound(bodies, id, {}, low_word);
  std::size_t number =
      found != bodies.end() && low_word(*found) == id ? found - bodies.begin() + 1 : 0;
  at_most(number, bodies.size());
  if (restoring()) id = number == 0 ? 0 : low_word(bodies[number - 1]);
}

void Ledger::keep_reals(void* values, std::size_t size) {
  bytes(values, size);
  for (const double real : std::span(static_cast<double*>(values), size / sizeof(double)))
    require(std::abs(real) <= largest_real);
}

void Ledger::clock(double& time) {
  (*this)(time);
  require(std::abs(time) <= latest_time);
}

void Ledger::table(std::size_t rows, int columns, const Read& read, const Write& write) {
  const std::size_t row_bytes = columns * sizeof(float);
  std::vector<float> aligned;
  for (std::size_t first = 0; first < rows; first += piece_bytes / row_bytes) {
    const std::size_t count = std::min(piece_bytes / row_bytes, rows - first);
    if (restoring()) {
      aligned.resize(count * columns);
      bytes(aligned.data(), count * row_bytes);
      write(first, aligned);
    } else if (std::byte* to = room(count * row_bytes)) {
      read({first, count, 0, columns}, reinterpret_cast<float*>(to));
    }
  }
}

void Ledger::table(std::size_t rows, int columns, backend::Solver& solver) {
  table(
      rows, columns, [&](const Slice& slice, float* out) { solver.read(slice, out); },
      [&](std::size_t first, std::span<const float> values) { solver.write(first, values); });
}

}  // namespace billow::world
