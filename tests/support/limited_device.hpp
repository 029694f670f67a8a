#pragma once

#include <memory>
#include <utility>

#include "billow/error.hpp"
#include "gpu/device.hpp"

namespace billow::test {

// Another device posing as hardware with the given limits.
class LimitedDevice final : public gpu::Device {
 public:
  LimitedDevice(std::shared_ptr<gpu::Device> inner, GpuLimits limits)
      : inner_(std::move(inner)), info_{.name = "limited", .limits = limits} {}

  [[nodiscard]] const GpuInfo& info() const override { return info_; }

  BufferId create_buffer(std::uint64_t bytes, gpu::BufferUse use) override {
    if (bytes > std::min(largest_buffer, info_.limits.binding_bytes)) {
      throw Error(ErrorKind::out_of_memory, "the buffer is too large");
    }
    return inner_->create_buffer(bytes, use);
  }
  void destroy_buffer(BufferId buffer) noexcept override { inner_->destroy_buffer(buffer); }
  gpu::PipelineId pipeline(std::string_view wgsl) override { return inner_->pipeline(wgsl); }
  gpu::BindingsId create_bindings(gpu::PipelineId pipeline,
                                  std::span<const gpu::Binding> buffers) override {
    return inner_->create_bindings(pipeline, buffers);
  }
  void destroy_bindings(gpu::BindingsId bindings) noexcept override {
    inner_->destroy_bindings(bindings);
  }
  void write(BufferId buffer, std::uint64_t offset, std::span<const std::byte> bytes) override {
    inner_->write(buffer, offset, bytes);
  }
  void submit(std::span<const gpu::Command> commands) override { inner_->submit(commands); }
  void read(BufferId buffer, std::uint64_t offset, std::uint64_t bytes,
            Receiver receiver) override {
    inner_->read(buffer, offset, bytes, std::move(receiver));
  }
  void finish() override { inner_->finish(); }

  std::uint64_t largest_buffer = UINT64_MAX;

 private:
  std::shared_ptr<gpu::Device> inner_;
  GpuInfo info_;
};

}  // namespace billow::test
