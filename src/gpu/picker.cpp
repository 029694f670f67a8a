#include "gpu/picker.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gpu/shaders.hpp"

namespace billow::gpu {
namespace {

constexpr int picking_workgroup = 256;
// In one transfer, which bounds the staging memory.
constexpr std::size_t piece_rows = std::size_t{1} << 20;

}  // namespace

void Picker::pick(std::span<const DevicePart> cloths, const backend::Choice& choice, float* out) {
  const std::size_t each = choice.elements.empty() ? cloths[0].count : choice.elements.size();
  const std::size_t rows = cloths.size() * each;
  const std::size_t row_bytes = choice.columns * sizeof(float);
  reserve(picked_, std::min(rows, piece_rows) * row_bytes);
  for (std::size_t first = 0; first < rows; first += piece_rows) {
    const std::size_t end = std::min(first + piece_rows, rows);
    for (std::size_t row = first; row < end;) {
      std::span alike = cloths.subspan(row / each, (end - 1) / each + 1 - row / each);
      alike = {alike.begin(), std::ranges::find_if(alike, [&](const DevicePart& cloth) {
                 return cloth.head != alike[0].head;
               })};
      const std::size_t count = std::min(alike.size() * each - row % each, end - row);
      pack(alike, choice, {.skipped = row % each, .rows = count, .each = each, .to = row - first});
      row += count;
    }
    queue_.device().read(picked_->buffer.id(), 0, (end - first) * row_bytes,
                         [to = out + first * choice.columns](std::span<const std::byte> picked) {
                           std::memcpy(to, picked.data(), picked.size());
                         });
  }
}

void Picker::pack(std::span<const DevicePart> cloths, const backend::Choice& choice, Run run) {
  Device& device = queue_.device();
  if (pipeline_ == 0) {
    pipeline_ =
        device.pipeline(wgsl_constant("WORKGROUP_SIZE", picking_workgroup).append(shaders::pick));
  }
  words_.clear();
  for (const std::size_t word :
       {run.skipped, run.rows, run.each, run.to, static_cast<std::size_t>(choice.first_column),
        static_cast<std::size_t>(choice.columns), choice.elements.size()}) {
    words_.push_back(word);
  }
  words_.insert(words_.end(), choice.elements.begin(), choice.elements.end());
  for (const DevicePart& cloth : cloths) words_.push_back(cloth.offset);
  const std::span order = std::as_bytes(std::span(words_));
  reserve(order_, order.size());
  device.write(order_->buffer.id(), 0, order);
  const std::uint64_t stored =
      std::ranges::max(cloths, {}, &DevicePart::offset).offset + cloths[0].count;
  const Bindings bindings = make_bindings(device, pipeline_,
                                          {order_->binding(),
                                           picked_->binding(),
                                           {cloths[0].head, stored * head_bytes},
                                           {cloths[0].tail, stored * tail_bytes},
                                           {cloths[0].surface, stored * head_bytes}});
  queue_.record(
      dispatch_over(queue_.limits(), pipeline_, bindings.id(), run.rows, picking_workgroup));
  queue_.flush();
}

void Picker::reserve(std::optional<Storage>& storage, std::uint64_t bytes) {
  if (!storage || storage->bytes < bytes)
    storage = Storage(queue_, std::bit_ceil(bytes), "the elements that are read", "elements");
}

}  // namespace billow::gpu
