// The calls of World that serve many cloths at once. They check everything before they change
// anything.
#include <ranges>

#include "world/world_impl.hpp"

namespace billow {

using world::check_size;
using world::reject;

std::span<world::Cloth* const> World::Impl::cloths_with(std::span<const Body> cloths,
                                                        std::span<const std::uint32_t> elements) {
  const std::size_t highest = elements.empty() ? 0 : std::ranges::max(elements);
  batch.clear();
  std::size_t index = 0;
  for (const Body body : cloths) {
    // They usually come in the order in which they were added.
    index = index + 1 < bodies.size() && bodies[index + 1] == body ? index + 1 : index_of(body);
    world::Cloth* cloth = world::as_cloth(*simulations[index]);
    if (cloth == nullptr) reject("cloths", "must all be cloths");
    if (const std::size_t rows = element_count(cloth->definition()); highest >= rows)
      reject("elements",
             "must be below " + std::to_string(rows) + ", not " + std::to_string(highest));
    batch.push_back(cloth);
  }
  return batch;
}

void World::grab(std::span<const Body> cloths, std::span<const std::uint32_t> elements,
                 std::span<const float> targets) {
  check_size("targets", targets.size(), 3 * cloths.size() * elements.size());
  world::check_rows("targets", targets, 3);
  for (world::Cloth* cloth : impl_->cloths_with(cloths, elements)) {
    for (const std::uint32_t element : elements) {
      cloth->grab(element, {targets[0], targets[1], targets[2]});
      targets = targets.subspan(3);
    }
  }
}

void World::reset(std::span<const Body> bodies) {
  if (bodies.empty()) return;
  for (const Body body : bodies) static_cast<void>(impl_->index_of(body));
  for (const Body body : bodies) impl_->at(body).reset();
  impl_->catch_up_all(bodies | std::views::transform([&](Body body) { return &impl_->at(body); }));
}

void World::read(std::span<const Body> cloths, std::span<const std::uint32_t> elements,
                 int first_column, int columns, std::span<float> out) {
  if (first_column < 0 || columns < 0 || columns > backend::cloth_columns - first_column) {
    reject("columns", "must lie within a cloth's " + std::to_string(backend::cloth_columns));
  }
  const std::span batch = impl_->cloths_with(cloths, elements);
  const std::size_t rows =
      elements.empty() && !batch.empty() ? element_count(batch[0]->definition()) : elements.size();
  if (elements.empty() && std::ranges::any_of(batch, [&](const world::Cloth* cloth) {
        return element_count(cloth->definition()) != rows;
      })) {
    reject("cloths", "must have the same number of vertices to be read whole");
  }
  check_size("out", out.size(), batch.size() * rows * columns);
  if (out.empty()) return;
  if (impl_->backend == Backend::gpu) {
    impl_->batch_parts.clear();
    for (const world::Cloth* cloth : batch) impl_->batch_parts.push_back(cloth->parts().front());
    impl_->engine->pick(impl_->batch_parts, {elements, first_column, columns}, out.data());
    finish();
    return;
  }
  float* to = out.data();
  for (world::Cloth* cloth : batch) {
    if (elements.empty()) cloth->read({0, rows, first_column, columns}, to);
    for (std::size_t i = 0; i < elements.size(); ++i)
      cloth->read({elements[i], 1, first_column, columns}, to + i * columns);
    to += rows * columns;
  }
}

}  // namespace billow
