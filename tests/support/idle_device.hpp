#pragma once

#include <map>
#include <string>
#include <vector>

#include "gpu/device.hpp"

namespace billow::test {

// Counts what a GPU would be asked to do, and does none of it. Reads give zeros.
class IdleDevice final : public gpu::Device {
 public:
  struct Counts {
    std::size_t commands = 0, writes = 0, submissions = 0;
    bool operator==(const Counts&) const = default;
  };

  [[nodiscard]] const GpuInfo& info() const override { return info_; }

  BufferId create_buffer(std::uint64_t /*bytes*/, gpu::BufferUse /*use*/) override {
    return ++last_id_;
  }
  void destroy_buffer(BufferId /*buffer*/) noexcept override {}
  gpu::PipelineId pipeline(std::string_view wgsl) override {
    const auto known = pipelines_.find(wgsl);
    return known != pipelines_.end() ? known->second : pipelines_[std::string(wgsl)] = ++last_id_;
  }
  gpu::BindingsId create_bindings(gpu::PipelineId /*pipeline*/,
                                  std::span<const gpu::Binding> /*buffers*/) override {
    return ++last_id_;
  }
  void destroy_bindings(gpu::BindingsId /*bindings*/) noexcept override {}
  void write(BufferId /*buffer*/, std::uint64_t /*offset*/,
             std::span<const std::byte> /*bytes*/) override {
    ++counts.writes;
  }
  void submit(std::span<const gpu::Command> commands) override {
    counts.commands += commands.size();
    ++counts.submissions;
  }
  void read(BufferId /*buffer*/, std::uint64_t /*offset*/, std::uint64_t bytes,
            Receiver receiver) override {
    ++counts.submissions;
    receiver(std::vector<std::byte>(bytes));
  }
  void finish() override {}

  Counts counts;

 private:
  GpuInfo info_{.name = "idle"};
  std::map<std::string, gpu::PipelineId, std::less<>> pipelines_;
  std::uint32_t last_id_ = 0;
};

}  // namespace billow::test
