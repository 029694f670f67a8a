#include "prepare/patches.hpp"

#include <optional>
#include <queue>

#include "billow/error.hpp"

namespace billow::prepare {
namespace {

class Cutter {
 public:
  Cutter(const Cloth& cloth, std::uint32_t most_owned, std::uint32_t capacity)
      : cloth_(cloth),
        most_owned_(most_owned),
        capacity_(capacity),
        local_(cloth.surface.vertex_count(), none),
        included_(cloth.weaving.elements.size()),
        by_colour_(cloth.weaving.colour_count) {
    std::vector<std::uint32_t> corners;
    corners.reserve(4 * included_.size());
    for (const Element& element : cloth.weaving.elements) {
      corners.insert(corners.end(), element.vertices.begin(), element.vertices.end());
    }
    corners_at_ = Occurrences(corners, local_.size());
  }

  // Tries a run as one patch, and otherwise its halves.
  void cut(std::uint32_t begin, std::uint32_t end, std::vector<Patch>& patches) {
    const bool whole = end - begin == local_.size();
    // No halo is as thin as this, so trying would only waste time.
    const bool hopeless = !whole && end - begin > capacity_ / 10 * 9;
    if (end - begin <= most_owned_ && !hopeless) {
      if (std::optional<Patch> patch = grow(begin, end)) {
        patches.push_back(std::move(*patch));
        return;
      }
    }
    if (end - begin <= vertex_block) {
      throw Error(ErrorKind::out_of_memory,
                  "too many of its faces meet at one place for this back end");
    }
    const std::uint32_t woven = cloth_.surface.woven_vertices;
    // Split where the vertices were ordered, even though the unwoven ones follow them.
    const std::uint32_t middle =
        middle_of(begin, woven > begin + vertex_block ? std::min(end, woven) : end);
    cut(begin, middle, patches);
    cut(middle, end, patches);
  }

 private:
  // Includes the elements at `vertex` that are solved before `colour`.
  void need(std::uint32_t vertex, std::uint32_t colour) {
    for (const std::uint32_t corner : corners_at_[vertex]) {
      const std::uint32_t element = corner / 4;
      const std::uint32_t own = cloth_.weaving.colours[element];
      if (own >= colour || included_[element] == attempt_) continue;
      included_[element] = attempt_;
      if (by_colour_[own].empty()) colours_.push(own);
      by_colour_[own].push_back(element);
    }
  }

  // Works back from the last colour. A vertex is first met at the latest colour that needs it.
  std::optional<Patch> grow(std::uint32_t begin, std::uint32_t end) {
    ++attempt_;
    Patch patch{.begin = begin, .end = end};
    for (std::uint32_t vertex = begin; vertex < end; ++vertex) need(vertex, none);
    std::vector<std::uint32_t> sizes;
    const auto fits = [&] { return halo_start(patch) + patch.halo.size() <= capacity_; };
    while (!colours_.empty()) {
      const std::uint32_t colour = colours_.top();
      colours_.pop();
      std::vector<std::uint32_t>& elements = by_colour_[colour];
      std::ranges::sort(elements, std::greater());
      for (std::size_t i = 0; i < elements.size() && fits(); ++i) {
        PatchElement& added = patch.elements.emplace_back(PatchElement{elements[i], {}});
        for (std::size_t k = 0; k < 4; ++k) {
          const std::uint32_t vertex = cloth_.weaving.elements[added.element].vertices[k];
          const bool owned = vertex >= begin && vertex < end;
          if (!owned && local_[vertex] == none) {
            local_[vertex] = halo_start(patch) + patch.halo.size();
            patch.halo.push_back(vertex);
            need(vertex, colour);
          }
          added.vertices[k] = static_cast<std::uint16_t>(owned ? vertex - begin : local_[vertex]);
        }
      }
      sizes.push_back(elements.size());
      elements.clear();
    }
    for (const std::uint32_t vertex : patch.halo) local_[vertex] = none;
    if (!fits()) return std::nullopt;
    std::ranges::reverse(patch.elements);
    for (std::uint32_t done = 0; !sizes.empty(); sizes.pop_back()) {
      patch.colour_ends.push_back(done += sizes.back());
    }
    return patch;
  }

  const Cloth& cloth_;
  std::uint32_t most_owned_;
  std::uint32_t capacity_;
  Occurrences corners_at_;
  std::vector<std::uint32_t> local_;     // each halo vertex's place in the patch
  std::vector<std::uint32_t> included_;  // the last attempt that took each element
  std::uint32_t attempt_ = 0;
  std::vector<std::vector<std::uint32_t>> by_colour_;
  std::priority_queue<std::uint32_t> colours_;  // those that have elements waiting
};

}  // namespace

std::vector<Patch> make_patches(const Cloth& cloth, std::uint32_t most_owned,
                                std::uint32_t capacity) {
  std::vector<Patch> patches;
  Cutter(cloth, most_owned, capacity).cut(0, cloth.surface.vertex_count(), patches);
  return patches;
}

}  // namespace billow::prepare
