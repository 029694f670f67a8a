// All that the GPU back end asks of WebGPU. It is implemented on wgpu-native, and is kept narrow
// and free of pointers so that a browser can implement it by replaying arrays of numbers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>

#include "billow/devices.hpp"
#include "billow/state.hpp"

namespace billow::gpu {

// Ids start at 1.
using PipelineId = std::uint32_t;
using BindingsId = std::uint32_t;

enum class BufferUse : std::uint8_t {
  storage,  // STORAGE | VERTEX | COPY_SRC | COPY_DST
  uniform,  // UNIFORM | COPY_DST
};

// A buffer's first `bytes` bytes.
struct Binding {
  BufferId buffer = 0;
  std::uint64_t bytes = 0;
};

// Eight 32-bit words. No binding reaches 4 GB, so offsets fit.
struct Command {
  enum class Kind : std::uint32_t { dispatch, copy };  // NOLINT(performance-enum-size)

  static Command dispatch(PipelineId pipeline, BindingsId bindings, std::uint32_t x,
                          std::uint32_t y) {
    return {.kind = Kind::dispatch, .first = pipeline, .second = bindings, .workgroups = {x, y}};
  }

  static Command copy(BufferId from, std::uint64_t from_offset, BufferId to,
                      std::uint64_t to_offset, std::uint64_t bytes) {
    return {.kind = Kind::copy,
            .first = from,
            .second = to,
            .from_offset = static_cast<std::uint32_t>(from_offset),
            .to_offset = static_cast<std::uint32_t>(to_offset),
            .bytes = static_cast<std::uint32_t>(bytes)};
  }

  Kind kind{};
  std::uint32_t first = 0;   // the pipeline, or the buffer to copy from
  std::uint32_t second = 0;  // the bindings, or the buffer to copy to
  std::array<std::uint32_t, 2> workgroups{};
  std::uint32_t from_offset = 0;
  std::uint32_t to_offset = 0;
  std::uint32_t bytes = 0;
};

// Writes, submissions and reads take effect in the order of the calls. Once the device is lost or
// has refused anything, every call but the destroy functions throws ErrorKind::device.
class Device {
 public:
  using Receiver = std::function<void(std::span<const std::byte>)>;

  virtual ~Device() = default;

  [[nodiscard]] virtual const GpuInfo& info() const = 0;

  // Filled with zeros. Throws ErrorKind::out_of_memory, which leaves the device usable.
  virtual BufferId create_buffer(std::uint64_t bytes, BufferUse use) = 0;
  virtual void destroy_buffer(BufferId buffer) noexcept = 0;

  // The compute pipeline for the shader's `main`, with its layout taken from the shader. The same
  // text gives the same id, and pipelines last as long as the device.
  virtual PipelineId pipeline(std::string_view wgsl) = 0;

  // Group 0 of the pipeline: element i goes to @binding(i).
  virtual BindingsId create_bindings(PipelineId pipeline, std::span<const Binding> buffers) = 0;
  virtual void destroy_bindings(BindingsId bindings) noexcept = 0;

  virtual void write(BufferId buffer, std::uint64_t offset, std::span<const std::byte> bytes) = 0;
  virtual void submit(std::span<const Command> commands) = 0;
  // Calls `receiver` with the bytes, at the latest in finish().
  virtual void read(BufferId buffer, std::uint64_t offset, std::uint64_t bytes,
                    Receiver receiver) = 0;
  // The same of a buffer's first bytes, without ever waiting. Receivers are called in order, by
  // deliver() or finish().
  virtual void read_later(BufferId buffer, std::uint64_t bytes, Receiver receiver) {
    read(buffer, 0, bytes, std::move(receiver));
  }
  virtual void deliver() {}
  // Waits for everything submitted. A browser cannot wait, so its front end awaits the device.
  virtual void finish() = 0;
};

}  // namespace billow::gpu
