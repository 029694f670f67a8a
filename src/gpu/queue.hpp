// Owning handles for a device's objects, and the commands recorded for its next submission.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "gpu/device.hpp"

namespace billow::gpu {

// Collects the commands of all bodies, because a submission costs as much as five dispatches.
class Queue {
 public:
  explicit Queue(std::shared_ptr<Device> device) : device_(std::move(device)) {
    commands_.reserve(most_commands);
  }

  [[nodiscard]] Device& device() const { return *device_; }
  [[nodiscard]] const GpuLimits& limits() const { return device_->info().limits; }
  // Changes whenever the recorded commands are submitted.
  [[nodiscard]] std::uint64_t batch() const { return batch_; }

  void record(const Command& command) {
    if (commands_.size() == most_commands) flush();
    commands_.push_back(command);
  }

  void flush() {
    if (commands_.empty()) return;
    ++batch_;
    // Emptied first, so that commands that failed are not kept for another try.
    submitted_.swap(commands_);
    commands_.clear();
    device_->submit(submitted_);
  }

 private:
  static constexpr std::size_t most_commands = 256;

  std::shared_ptr<Device> device_;
  std::vector<Command> commands_;
  std::vector<Command> submitted_;
  std::uint64_t batch_ = 1;
};

// An id that is given back to its device on destruction. Commands that name it must have been
// submitted by then.
template <void (Device::*destroy)(std::uint32_t) noexcept>
class Owned {
 public:
  Owned() = default;
  Owned(Device& device, std::uint32_t id) : device_(&device), id_(id) {}
  Owned(Owned&& other) noexcept : device_(other.device_), id_(std::exchange(other.id_, 0)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(id_, other.id_);
    return *this;
  }
  ~Owned() {
    if (id_ != 0) (device_->*destroy)(id_);
  }

  [[nodiscard]] std::uint32_t id() const { return id_; }

 private:
  Device* device_ = nullptr;
  std::uint32_t id_ = 0;
};

using Buffer = Owned<&Device::destroy_buffer>;
using Bindings = Owned<&Device::destroy_bindings>;

inline Buffer make_buffer(Device& device, std::uint64_t bytes, BufferUse use = BufferUse::storage) {
  return {device, device.create_buffer(bytes, use)};
}

inline Bindings make_bindings(Device& device, PipelineId pipeline,
                              std::initializer_list<Binding> buffers) {
  return {device, device.create_bindings(pipeline, buffers)};
}

// A dispatch of at least `invocations`, folded into two dimensions when one cannot hold it. The
// shader's index is (workgroup.y * workgroups.x + workgroup.x) * workgroup_size + local index.
inline Command dispatch_over(const GpuLimits& limits, PipelineId pipeline, BindingsId bindings,
                             std::uint64_t invocations, std::uint32_t workgroup_size) {
  const auto groups =
      static_cast<std::uint32_t>((invocations + workgroup_size - 1) / workgroup_size);
  const std::uint32_t down = 1 + (std::max(groups, 1U) - 1) / limits.workgroups_per_dimension;
  return Command::dispatch(pipeline, bindings, (groups + down - 1) / down, down);
}

// An array that the host writes and shaders read, of which only the changes are uploaded.
template <class T>
class Table {
  static_assert(sizeof(T) % 4 == 0, "WebGPU writes whole words");

 public:
  Table(Device& device, std::size_t size, BufferUse use = BufferUse::storage)
      : bytes_((size * sizeof(T) + 15) / 16 * 16),
        buffer_(make_buffer(device, bytes_, use)),
        rows_(size) {}

  const T& operator[](std::size_t index) const { return rows_[index]; }

  void set(std::size_t index, const T& value) {
    if (rows_[index] == value) return;
    rows_[index] = value;
    changed_begin_ = std::min(changed_begin_, index);
    changed_end_ = std::max(changed_end_, index + 1);
  }

  // Gives the changes to the commands recorded from now on.
  void upload(Queue& queue) {
    if (changed_begin_ >= changed_end_) return;
    // A write overtakes commands that are only recorded.
    if (last_batch_ == queue.batch()) queue.flush();
    const std::span changed =
        std::span(rows_).subspan(changed_begin_, changed_end_ - changed_begin_);
    queue.device().write(buffer_.id(), changed_begin_ * sizeof(T), std::as_bytes(changed));
    changed_begin_ = SIZE_MAX;
    changed_end_ = 0;
  }

  // Call it after recording commands that read the table.
  void used(const Queue& queue) { last_batch_ = queue.batch(); }

  [[nodiscard]] Binding binding() const { return {buffer_.id(), bytes_}; }

 private:
  std::uint64_t bytes_;
  Buffer buffer_;
  std::vector<T> rows_;  // zeros at first, like the buffer
  std::size_t changed_begin_ = SIZE_MAX;
  std::size_t changed_end_ = 0;
  std::uint64_t last_batch_ = 0;
};

// One value in a uniform buffer.
template <class T>
class Uniform : public Table<T> {
 public:
  explicit Uniform(Device& device) : Table<T>(device, 1, BufferUse::uniform) {}

  void set(Queue& queue, const T& value) {
    Table<T>::set(0, value);
    this->upload(queue);
  }
};

}  // namespace billow::gpu
