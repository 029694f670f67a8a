#include "world/fitting.hpp"

#include <map>
#include <numeric>

#include "prepare/nearest.hpp"
#include "world/meshes.hpp"
#include "world/rigs.hpp"

namespace billow::world {
namespace {

using prepare::Guide;
using prepare::GuidePoint;
using prepare::Surface;

constexpr float unlimited = 1e9F;  // m

// Placements are float32, so like characters at different places differ by their rounding.
bool is_alike(const Fitting& a, const Fitting& b) {
  if (a.body != b.body || a.shape != b.shape || a.joint != b.joint ||
      a.max_distance != b.max_distance || a.distance_weights != b.distance_weights)
    return false;
  const double size = a.cloth->surface.size;
  const double apart =
      prepare::length(a.onto.origin - b.onto.origin) +
      size * (prepare::length(a.onto.x - b.onto.x) + prepare::length(a.onto.y - b.onto.y));
  return apart <= 1e-5 * size * prepare::length(a.onto.x);
}

std::uint16_t find_joint(const Mesh* body, const std::string& name) {
  std::vector<std::string_view> names;
  if (body != nullptr && body->rig) {
    for (const Joint& joint : body->rig->joints) names.emplace_back(joint.name);
  }
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) reject_name("joint", name, "the wearer's joints", names);
  return static_cast<std::uint16_t>(found - names.begin());
}

// Copies the cloth's own skin, unless it uses a joint that the body lacks.
bool copy_own_skin(const Mesh& own, const Surface& surface, const Rig& rig, Guide& guide) {
  std::map<std::string_view, std::uint16_t> by_name;
  for (std::size_t i = 0; i < rig.joints.size(); ++i) by_name.emplace(rig.joints[i].name, i);
  by_name.erase("");
  for (std::size_t vertex = surface.outputs.size(); vertex-- > 0;) {
    Influences skin = influences_of(own, vertex);
    for (std::size_t i = 0; i < 4 && own.rig.get() != &rig; ++i) {
      const auto match = by_name.find(own.rig->joints[skin.joints[i]].name);
      if (match == by_name.end() && skin.weights[i] > 0) return false;
      skin.joints[i] = match == by_name.end() ? 0 : match->second;
    }
    GuidePoint& point = guide[surface.vertex_in(vertex)];
    point.joints = skin.joints;
    point.weights = skin.weights;
  }
  return true;
}

// The four joints that weigh most at a point of the body.
void take_skin(const Mesh& body, const prepare::NearestFinder::Hit& hit, GuidePoint& point) {
  struct Pull {
    double weight = 0;
    std::uint16_t joint = 0;
  };
  std::array<Pull, 12> pulls{};
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const Influences skin =
        influences_of(body, body.triangles[std::size_t{3} * hit.triangle + corner]);
    for (std::size_t i = 0; i < 4; ++i) {
      Pull& pull = *std::ranges::find_if(pulls, [&](const Pull& other) {
        return other.weight == 0 || other.joint == skin.joints[i];
      });
      pull = {pull.weight + hit.shares[corner] * skin.weights[i], skin.joints[i]};
    }
  }
  std::ranges::sort(pulls, std::greater(),
                    [](const Pull& pull) { return std::pair(pull.weight, pull.joint); });
  const double sum = pulls[0].weight + pulls[1].weight + pulls[2].weight + pulls[3].weight;
  for (std::size_t i = 0; i < 4; ++i) {
    point.joints[i] = pulls[i].joint;
    point.weights[i] = static_cast<float>(pulls[i].weight / sum);
  }
}

// The lowest vertex of each one's connected piece.
std::vector<std::uint32_t> pieces_of(const Surface& surface) {
  std::vector<std::uint32_t> links(surface.vertex_count());
  std::iota(links.begin(), links.end(), 0);
  const auto root = [&](std::uint32_t vertex) {
    while (links[vertex] != vertex) vertex = links[vertex] = links[links[vertex]];
    return vertex;
  };
  for (std::uint32_t corner = 0; corner < surface.corners.size(); ++corner) {
    const std::uint32_t a = root(surface.corners[corner]);
    const std::uint32_t b = root(surface.corners[prepare::next_corner(corner)]);
    links[std::max(a, b)] = std::min(a, b);
  }
  for (std::uint32_t& link : links) link = links[link];
  return links;
}

// A whole piece takes the side that most of it turns `away`, so that a fold cannot flip a backstop.
void set_normals(const Surface& surface, const Affine& onto, std::span<const Point> away,
                 Guide& guide) {
  const std::vector<std::uint32_t> pieces = pieces_of(surface);
  std::vector<Point> normals = normal_sums(surface);
  std::vector<double> votes(pieces.size());
  for (std::size_t vertex = 0; vertex < pieces.size(); ++vertex) {
    normals[vertex] = onto.along(normals[vertex]);
    votes[pieces[vertex]] += prepare::dot(normals[vertex], prepare::normalize(away[vertex]));
  }
  for (std::size_t vertex = 0; vertex < pieces.size(); ++vertex) {
    guide[vertex].normal = prepare::to_floats(prepare::normalize(normals[vertex]) *
                                              (votes[pieces[vertex]] < 0 ? -1.0 : 1.0));
  }
}

void set_distances(const Fitting& fitting, Guide& guide) {
  if (!fitting.max_distance) return;
  const std::span<const float> shares = fitting.distance_weights.values();
  const Surface& surface = fitting.cloth->surface;
  for (std::size_t vertex = 0; vertex < surface.outputs.size(); ++vertex) {
    float& distance = guide[surface.vertex_in(vertex)].distance;
    distance = std::min(distance, *fitting.max_distance * (shares.empty() ? 1 : shares[vertex]));
  }
}

std::size_t main_joint_of(const Guide& guide, std::span<const std::uint32_t> pins) {
  std::map<std::size_t, double> loads;
  for (std::size_t i = 0; i < (pins.empty() ? guide.size() : pins.size()); ++i) {
    const GuidePoint& point = guide[pins.empty() ? i : pins[i]];
    for (std::size_t k = 0; k < 4; ++k) loads[point.joints[k]] += point.weights[k];
  }
  return std::ranges::max_element(loads, {}, [](const auto& load) { return load.second; })->first;
}

void complete(Fitting& fitting, const Mesh* own) {
  const Surface& surface = fitting.cloth->surface;
  const Mesh* body = fitting.body.get();
  const std::uint16_t joint = fitting.joint.empty() ? 0 : find_joint(body, fitting.joint);
  Guide guide(surface.vertex_count());
  std::vector<Point> away(guide.size());
  for (std::size_t vertex = 0; vertex < guide.size(); ++vertex) {
    const Point p = fitting.onto(surface.positions[vertex]);
    guide[vertex] = {prepare::to_floats(p), unlimited, {}, {joint}, {1}};
    if (fitting.shape) away[vertex] = fitting.shape == Shape::plane ? Point{0, 1, 0} : p;
  }
  if (body != nullptr) {
    const bool transfers = body->rig && fitting.joint.empty() &&
                           !(own && own->rig && copy_own_skin(*own, surface, *body->rig, guide));
    std::vector<Point> points(body->positions.size() / 3);
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = position_of(*body, i);
    const prepare::NearestFinder nearest(points, body->triangles);
    fitting.gap = HUGE_VAL;
    for (std::size_t vertex = 0; vertex < guide.size(); ++vertex) {
      const prepare::NearestFinder::Hit hit = nearest(away[vertex]);
      away[vertex] = away[vertex] - hit.point;
      fitting.gap = std::min(fitting.gap, prepare::length(away[vertex]));
      if (transfers) take_skin(*body, hit, guide[vertex]);
    }
  }
  set_normals(surface, fitting.onto, away, guide);
  set_distances(fitting, guide);
  fitting.main_joint = main_joint_of(guide, fitting.cloth->pins);
  fitting.guide = std::make_shared<const Guide>(std::move(guide));
}

}  // namespace

std::shared_ptr<const Fitting> Fittings::fit(const ClothDef& def, const prepare::Cloth& cloth,
                                             const ColliderDef* wearer, const Affine& onto) {
  Fitting wanted{.cloth = &cloth,
                 .onto = onto,
                 .max_distance = def.max_distance,
                 .distance_weights = def.distance_weights};
  if (wearer != nullptr) {
    wanted.body = wearer->shape == Shape::mesh ? wearer->mesh : nullptr;
    wanted.shape = wearer->shape;
    wanted.joint = def.joint;
  }
  const auto is_wanted = [&](const Fitting& made) { return is_alike(made, wanted); };
  if (auto fitting = made_.find(&cloth, is_wanted)) return fitting;
  complete(wanted, def.mesh.get());
  return made_.add(&cloth, std::make_unique<const Fitting>(std::move(wanted)));
}

}  // namespace billow::world
