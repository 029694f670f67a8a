// Distances to the pins along the cloth. Following edges alone would overstate them by up to 40%,
// which leaves a tether slack, so the front also crosses triangles as if they were unfolded.
#include <queue>

#include "prepare/cloth.hpp"

namespace billow::prepare {
namespace {

// A distance replaces a known one only if it is shorter than this share of it.
constexpr double worth_taking = 1 - 1e-6;

struct Label {
  std::uint32_t cluster = none;
  std::uint32_t pin = none;
  double distance = 1e30;
  int visits = 0;
};

// How far `c` is from the point that lies `to_a` from `a` and `to_b` from `b`, beyond that edge, if
// the straight way there crosses the edge.
double distance_across(Point a, Point b, Point c, double to_a, double to_b) {
  const double base = length(b - a);
  const double source_x = (to_a * to_a - to_b * to_b + base * base) / (2 * base);
  const double source_y = std::sqrt(max(to_a * to_a - source_x * source_x, 0.0));
  const double x = dot(c - a, b - a) / base;
  const double y = length(cross(c - a, b - a)) / base;
  const double crossing = source_x + (x - source_x) * source_y / (source_y + y);
  if (crossing < 0 || crossing > base) return Label().distance;
  return std::sqrt((x - source_x) * (x - source_x) + (y + source_y) * (y + source_y));
}

class Front {
 public:
  explicit Front(const Surface& surface) : surface_(surface), labels_(surface.woven_vertices) {}

  // Starts from every pin that is joined to `seed` through other pins.
  void add_cluster(std::uint32_t seed, const std::vector<bool>& pinned) {
    if (labels_[seed][0].pin != none) return;
    std::vector<std::uint32_t> waiting{seed};
    offer(seed, {seed, seed, 0});
    while (!waiting.empty()) {
      const std::uint32_t pin = waiting.back();
      waiting.pop_back();
      for (const std::uint32_t corner : surface_.corners_at[pin]) {
        for (const std::uint32_t beside : {next_corner(corner), previous_corner(corner)}) {
          const std::uint32_t other = surface_.corners[beside];
          if (!pinned[other] || labels_[other][0].pin != none) continue;
          offer(other, {seed, other, 0});
          waiting.push_back(other);
        }
      }
    }
  }

  const std::vector<std::array<Label, 2>>& spread() {
    while (!queue_.empty()) {
      const auto [priority, vertex] = queue_.top();
      queue_.pop();
      for (Label& label : labels_[vertex]) {
        // Obtuse triangles can improve a vertex that the front has passed. The limit bounds that.
        if (static_cast<float>(label.distance) == -priority && ++label.visits <= 4)
          visit(vertex, label);
      }
    }
    return labels_;
  }

 private:
  void offer(std::uint32_t vertex, const Label& label) {
    auto& [first, second] = labels_[vertex];
    Label& slot = first.cluster == label.cluster ? first : second;
    if (label.distance >= slot.distance * worth_taking) return;
    slot = {label.cluster, label.pin, label.distance,
            slot.cluster == label.cluster ? slot.visits : 0};
    if (second.distance < first.distance) std::swap(first, second);
    queue_.emplace(-static_cast<float>(label.distance), vertex);
  }

  void visit(std::uint32_t vertex, Label from) {
    const Point here = surface_.positions[vertex];
    for (const std::uint32_t corner : surface_.corners_at[vertex]) {
      const std::array ends{surface_.corners[next_corner(corner)],
                            surface_.corners[previous_corner(corner)]};
      for (std::size_t i = 0; i < 2; ++i) {
        const std::uint32_t target = ends[i];
        const auto& [first, second] = labels_[target];
        const double known = (first.cluster == from.cluster ? first : second).distance;
        const Point there = surface_.positions[target];
        // Never less than the straight line, so that cloth at rest is slack.
        const Point straight = there - surface_.positions[from.pin];
        if (dot(straight, straight) >= std::pow(known * worth_taking, 2)) continue;
        double distance = from.distance + length(there - here);
        for (const Label& beside : labels_[ends[1 - i]]) {
          if (beside.cluster != from.cluster || beside.visits == 0) continue;
          // Its nearest pin may be the next one along. The detour is then taken to be the same.
          const Point aside = surface_.positions[ends[1 - i]];
          double to_aside = beside.distance;
          if (beside.pin != from.pin) {
            to_aside += length(aside - surface_.positions[from.pin]) -
                        length(aside - surface_.positions[beside.pin]);
          }
          distance = min(distance, distance_across(here, aside, there, from.distance, to_aside));
        }
        offer(target, {from.cluster, from.pin, max(distance, length(straight))});
      }
    }
  }

  const Surface& surface_;
  std::vector<std::array<Label, 2>> labels_;
  std::priority_queue<std::pair<float, std::uint32_t>> queue_;
};

}  // namespace

Tethering tether(const Surface& surface, const std::vector<bool>& pinned) {
  Tethering result;
  if (surface.leaders.empty() && std::ranges::find(pinned, true) == pinned.end()) return result;
  for (std::uint32_t vertex = 0; vertex < surface.vertex_count(); ++vertex) {
    result.tethers.push_back({{vertex, vertex}, {1e12F, 1e12F}});
  }
  Front front(surface);
  for (std::uint32_t vertex = 0; vertex < surface.woven_vertices; ++vertex) {
    if (pinned[vertex]) front.add_cluster(vertex, pinned);
  }
  const std::vector<std::array<Label, 2>>& labels = front.spread();
  for (std::uint32_t vertex = 0; vertex < surface.woven_vertices; ++vertex) {
    for (std::size_t i = 0; i < 2 && labels[vertex][i].pin != none; ++i) {
      result.tethers[vertex].anchors[i] = labels[vertex][i].pin;
      result.tethers[vertex].lengths[i] = static_cast<float>(labels[vertex][i].distance);
      if (i == 0) result.reach = max(result.reach, labels[vertex][i].distance);
    }
    // In the order of their pins, neighbours mostly have the same anchors in the same places.
    auto& [anchors, lengths] = result.tethers[vertex];
    if (labels[vertex][1].pin < labels[vertex][0].pin) {
      std::swap(anchors[0], anchors[1]);
      std::swap(lengths[0], lengths[1]);
    }
  }
  // A vertex whose faces were all dropped is towed by one that it shared a face with.
  for (std::uint32_t vertex = surface.woven_vertices; vertex < surface.vertex_count(); ++vertex) {
    const std::uint32_t leader = surface.leaders[vertex - surface.woven_vertices];
    if (leader == none) continue;
    result.tethers[vertex].anchors[0] = leader;
    result.tethers[vertex].lengths[0] =
        static_cast<float>(length(surface.positions[vertex] - surface.positions[leader]));
  }
  return result;
}

}  // namespace billow::prepare
