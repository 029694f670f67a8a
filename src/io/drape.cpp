#include "billow/io/drape.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "billow/garment.hpp"
#include "billow/shapes.hpp"
#include "body_reader.hpp"
#include "garment_fit.hpp"
#include "keys.hpp"
#include "own_parts.hpp"

namespace billow::io {
namespace {

// Sizes outside these are more likely to be in other units than in metres.
constexpr double smallest = 0.03;
constexpr double largest = 20;

constexpr double standing_time = 1;  // s, of a garment on a body that plays no clip
constexpr double falling_time = 3;   // s, of a loose cloth

// The scale that brings a size nearest to `wanted`, and its unit.
std::pair<double, const char*> likely_unit(double size, double wanted) {
  static constexpr std::array<std::pair<double, const char*>, 4> units{
      {{0.01, "centimetres"}, {0.001, "millimetres"}, {100, ""}, {1000, ""}}};
  return std::ranges::min(
      units, {}, [&](const auto& unit) { return std::abs(std::log(size * unit.first / wanted)); });
}

std::string suggest_scale(const char* option, double size, double wanted) {
  const auto [scale, unit] = likely_unit(size, wanted);
  return std::format("if {}, give {} {:g}; {} 1 keeps it as it is",
                     scale < 1 ? std::string("it was modelled in ") + unit : "that is too small",
                     option, scale, option);
}

template <class Names, class Name = std::identity>
std::string some_of(const Names& names, Name name = {}) {
  constexpr std::size_t most = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i) {
    text += (i == 0 ? "" : ", ") + in_quotes(std::invoke(name, names[i]));
  }
  return names.size() <= most ? text : std::format("{} and {} more", text, names.size() - most);
}

// Writes the request as a draft, reads that to see the meshes, and then adds the keys left open.
class Draper {
 public:
  Draper(const DrapeRequest& request, std::span<const std::string> overrides) : request_(request) {
    write_request();
    for (const std::string& assignment : overrides) apply_override(draft_, assignment);
  }

  Scene scene() && {
    read();
    const bool own_part = is_own_part();
    check_body_scale();
    const GarmentFit fit(body());
    if (!own_part) choose_scale(fit);
    const bool worn = choose_pins(fit, own_part);
    choose_times(worn);
    if (request_.floor) add_floor();
    read();
    scene_.warnings.insert(scene_.warnings.end(), warnings_.begin(), warnings_.end());
    scene_.notes = std::move(notes_);
    return std::move(scene_);
  }

 private:
  DraftBody& cloth_draft() { return draft_.bodies[0]; }
  DraftBody& body_draft() { return draft_.bodies[1]; }
  [[nodiscard]] const ClothDef& cloth() const { return std::get<ClothDef>(scene_.bodies[0].def); }
  [[nodiscard]] const ColliderDef& body() const {
    return std::get<ColliderDef>(scene_.bodies[1].def);
  }

  void read() { scene_ = read_scene(draft_, {}, files_); }

  // Unless the key was given.
  static void choose(std::vector<Entry>& entries, const std::string& key, Value value) {
    if (std::ranges::count(entries, key, &Entry::key) == 0)
      entries.push_back({key, std::move(value), "drape"});
  }

  void write_request() {
    if (!request_.on && !request_.part) {
      reject("", "drape needs --on BODY, or --part NAME for a cloth in its character's own file");
    }
    draft_.bodies = {{find_kind("cloth"), "CLOTH", {}}, {find_kind("collider"), "--on", {}}};
    std::vector<Entry>& cloth = cloth_draft().entries;
    std::vector<Entry>& body = body_draft().entries;
    // A name stays text, whatever it looks like.
    const auto name = [](std::vector<Entry>& entries, const char* key, const char* option,
                         const std::optional<std::string>& text) {
      if (text) entries.push_back({key, *text, option});
    };
    const auto number = [](std::vector<Entry>& entries, const char* key, const char* option,
                           const std::optional<std::string>& text) {
      if (text) entries.push_back({key, typed_value(*text), option});
    };
    name(cloth, "mesh", "CLOTH", request_.cloth);
    name(cloth, "part", "--part", request_.part);
    name(cloth, "fabric", "--fabric", request_.fabric);
    number(cloth, "scale", "--scale", request_.scale);
    name(cloth, "joint", "--joint", request_.joint);
    if (request_.joint) choose(cloth, "worn_by", std::string("body"));
    name(body, "mesh", "--on", request_.on.value_or(request_.cloth));
    name(body, "name", "--on", "body");
    name(body, "clip", "--clip", request_.clip);
    number(body, "scale", "--body-scale", request_.body_scale);
    // One file has one unit.
    if (!request_.body_scale && request_.on.value_or(request_.cloth) == request_.cloth)
      number(body, "scale", "--scale", request_.scale);
    if (!request_.without.empty())
      body.push_back({.key = "without", .place = "--without", .names = request_.without});
    number(draft_.entries, "settle", "--settle", request_.settle);
    if (request_.pins && request_.pins != "auto") write_pins(*request_.pins);
  }

  void write_pins(const std::string& text) {
    const std::string place = "--pins";
    std::vector<Entry> entries;
    if (text == "top" || text == "none") {
      entries = {{std::string(extra::edge), text, place}};
    } else if (text.starts_with('{') || text.starts_with('[')) {
      entries = parse_entries("pins", text, place);
    } else if (text.find_first_not_of("0123456789, ") == std::string::npos) {
      entries = parse_entries("pins", '[' + text + ']', place);
    } else {
      entries = {{std::string(extra::group), text, place}};
    }
    if (entries.empty()) {
      refuse(place, "give auto, top, none, a group's name, or indices such as 0,63");
    }
    cloth_draft().entries.insert(cloth_draft().entries.end(), entries.begin(), entries.end());
  }

  bool is_own_part() {
    if (body().shape != Shape::mesh) {
      refuse("--on", "the body must be a mesh; for other shapes, write a scene");
    }
    const std::optional<MeshFile>& file = scene_.bodies[0].mesh;
    const std::optional<MeshFile>& other = scene_.bodies[1].mesh;
    const bool same =
        file && other && files_.identity(file->files()[0]) == files_.identity(other->files()[0]);
    if (same && file->part().empty()) {
      refuse("CLOTH",
             "the cloth and the body are one file, so name the cloth with --part; it has " +
                 (file->parts().empty() ? "no parts" : some_of(file->parts())));
    }
    return same;
  }

  void check_body_scale() {
    const double size = Extent(body().mesh->positions).size();
    if (find_entry(body_draft(), "scale") != nullptr || (size >= smallest && size <= largest))
      return;
    refuse("--on", std::format("the body is {:.4g} m across; {}", size,
                               suggest_scale("--body-scale", size, 2)));
  }

  void choose_scale(const GarmentFit& fit) {
    if (find_entry(cloth_draft(), "scale") != nullptr || fit.hugs(cloth())) return;
    const double size = Extent(placed_positions(cloth())).size();
    const double body = fit.body().size();
    const bool absurd =
        (size > largest && size > 4 * body) || (size < smallest && size < body / 20);
    // A cloth of a sensible size that is not on the body is loose, whatever else would fit.
    if (!absurd && size < 4 * body && size > body / 20) return;
    const std::string sizes =
        std::format("the cloth is {:.4g} m across and the body {:.4g} m", size, body);
    if (const std::optional<float> scale = fit.fitting_scale(cloth())) {
      choose(cloth_draft().entries, "scale", double{*scale});
      warnings_.push_back(
          std::format("{}, so it was scaled by {:g}, at which it fits; --scale {:g} "
                      "says so",
                      sizes, *scale, *scale));
      read();
    } else if (absurd) {
      refuse("CLOTH", sizes + "; " + suggest_scale("--scale", size, body / 2));
    }
  }

  // Tells whether the body wears the cloth.
  bool choose_pins(const GarmentFit& fit, bool own_part) {
    std::vector<Entry>& entries = cloth_draft().entries;
    const bool open = !says_what_is_held(cloth_draft());
    if (own_part) {
      if (open) notes_.emplace_back("the cloth hangs by its top edge; --pins changes that");
      return true;
    }
    bool worn =
        !cloth().pins.empty() || cloth().pin_weights || cloth().pin_region || cloth().max_distance;
    const Outline outline = outline_of(cloth());
    const bool fastened = fit.touches(cloth(), outline.top_edge);
    if (open && fastened && !outline.shoulders) {
      choose(entries, std::string(extra::edge), std::string("top"));
      notes_.emplace_back("the cloth is held by its top edge; --pins none lets it go");
    }
    worn |= fastened || (!outline.top_edge.empty() && fit.hugs(cloth()));
    if (worn) {
      choose(entries, "worn_by", body().name);
    } else {
      warn_if_astray(fit.body());
    }
    return worn;
  }

  void warn_if_astray(const Extent& body) {
    const Extent extent(placed_positions(cloth()));
    const auto apart = [&](int axis) {
      return extent.low[axis] > body.high[axis] || extent.high[axis] < body.low[axis];
    };
    if (!apart(0) && !apart(2) && extent.high[1] > body.low[1]) return;
    warnings_.emplace_back(
        "the cloth starts neither on the body nor above it, so it falls past; move it with --set "
        "'cloth.translate=[X,Y,Z]', or check --scale");
  }

  void choose_times(bool worn) {
    const ColliderDef& def = body();
    const std::span<const Clip> clips =
        def.mesh->rig ? def.mesh->rig->clips : std::span<const Clip>();
    const auto clip = std::ranges::find(clips, def.clip, &Clip::name);
    const bool plays = !def.clip.empty();
    if (!plays && !clips.empty()) {
      notes_.push_back("the body stands still; --clip plays one of " + some_of(clips, &Clip::name));
    }
    // The fall of a loose cloth is what there is to see.
    choose(draft_.entries, "settle", worn || plays ? character_settling : 0);

    double seconds = worn ? standing_time : falling_time;
    if (plays && def.clip_speed > 0 && duration(*clip) > def.clip_start) {
      seconds = (duration(*clip) - def.clip_start) / def.clip_speed;
    }
    const double frames = std::clamp<double>(std::round(seconds * scene_.fps), 1, max_frames);
    const bool longer =
        std::ranges::count(draft_.entries, "frames", &Entry::key) > 0 && scene_.frames > frames;
    choose(draft_.entries, "frames", frames);
    // Otherwise the last frame of a clip that is no cycle would be its first again.
    if (plays && !longer && !request_.endless) choose(body_draft().entries, "loop", false);
  }

  void add_floor() {
    const float height = std::min(lowest_point(body()), Extent(placed_positions(cloth())).low[1]);
    draft_.bodies.push_back({find_kind("collider"),
                             "--floor",
                             {{"plane.point", std::vector<double>{0, height, 0}, "--floor"}}});
  }

  const DrapeRequest& request_;
  Draft draft_;
  SceneFiles files_;
  Scene scene_;
  std::vector<std::string> warnings_;
  std::vector<std::string> notes_;
};

}  // namespace

Scene drape_scene(const DrapeRequest& request, std::span<const std::string> overrides) {
  try {
    return Draper(request, overrides).scene();
  } catch (const Error& error) {
    // "--part: part: FILE: ..." would stutter.
    std::string message = error.what();
    const std::string key = ": " + error.key() + ": ";
    const std::size_t first = message.find(": ");
    if (first != std::string::npos && message.compare(first, key.size(), key) == 0)
      message.replace(first, key.size(), ": ");
    throw Error(error.kind(), message, error.key());
  }
}

}  // namespace billow::io
