// The device interface on wgpu-native, with the raw handles that a renderer draws through.
#pragma once

#include <webgpu.h>

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "billow/error.hpp"
#include "gpu/device.hpp"

namespace billow::gpu {

// Owns one reference to a WebGPU object.
template <class Handle, void (*release)(Handle)>
struct Release {
  void operator()(Handle handle) const { release(handle); }
};
template <class Handle, void (*release)(Handle)>
using Unique = std::unique_ptr<std::remove_pointer_t<Handle>, Release<Handle, release>>;
#define BILLOW_WGPU(Type) ::billow::gpu::Unique<WGPU##Type, wgpu##Type##Release>

inline WGPUStringView to_wgpu(std::string_view text) {
  return {text.data(), text.size()};
}

class NativeDevice final : public Device {
 public:
  // Null when no adapter fits.
  static std::shared_ptr<NativeDevice> open(const GpuOptions& options);
  // On a host's device, whose callbacks stay the host's. It has no instance().
  static std::shared_ptr<NativeDevice> adopt(WGPUAdapter adapter, WGPUDevice handle);

  NativeDevice(const NativeDevice&) = delete;
  NativeDevice& operator=(const NativeDevice&) = delete;
  ~NativeDevice() override;

  [[nodiscard]] const GpuInfo& info() const override { return info_; }
  BufferId create_buffer(std::uint64_t bytes, BufferUse use) override;
  void destroy_buffer(BufferId buffer) noexcept override;
  PipelineId pipeline(std::string_view wgsl) override;
  BindingsId create_bindings(PipelineId pipeline, std::span<const Binding> buffers) override;
  void destroy_bindings(BindingsId bindings) noexcept override;
  void write(BufferId buffer, std::uint64_t offset, std::span<const std::byte> bytes) override;
  void submit(std::span<const Command> commands) override;
  void read(BufferId buffer, std::uint64_t offset, std::uint64_t bytes, Receiver receiver) override;
  void read_later(BufferId buffer, std::uint64_t bytes, Receiver receiver) override;
  void deliver() override;
  void finish() override;

  [[nodiscard]] WGPUInstance instance() const { return instance_.get(); }
  [[nodiscard]] WGPUAdapter adapter() const { return adapter_.get(); }
  [[nodiscard]] WGPUDevice handle() const { return device_.get(); }
  [[nodiscard]] WGPUQueue queue() const { return queue_.get(); }
  [[nodiscard]] WGPUBuffer buffer(BufferId id) const { return buffers_.at(id).get(); }
  // Bytes in the buffers that create_buffer has made and destroy_buffer has not freed.
  [[nodiscard]] std::uint64_t allocated_bytes() const { return allocated_bytes_; }

  // Finishes and submits an encoder. Use it in place of wgpuQueueSubmit, which aborts on errors.
  void submit(WGPUCommandEncoder encoder);
  // Runs the callbacks of finished work. Use it in place of wgpuDevicePoll, which aborts too.
  void poll(bool wait);
  // Throws if the device has been lost or has refused anything.
  void check() const;

 private:
  // A read that does not wait.
  struct Parcel {
    bool mapped = false;  // first, since releasing the buffer may still call back
    Receiver receiver;
    BILLOW_WGPU(Buffer) staging;
  };

  // Bindings that the next submission makes.
  struct Order {
    PipelineId pipeline;
    std::vector<WGPUBindGroupEntry> entries;
    std::vector<BILLOW_WGPU(Buffer)> buffers;
  };

  NativeDevice() = default;
  void fill_orders();
  bool choose_adapter(const GpuOptions& options);
  bool request_device(const GpuOptions& options);
  void start();
  void fail(std::string_view message);
  template <class Call>
  void call_guarded(Call call);
  template <class Call>
  void call_validated(Call call);
  BILLOW_WGPU(Buffer) allocate(std::uint64_t bytes, WGPUBufferUsage usage);
  // Sets `mapped`, unless that is null, in the poll that finds the buffer ready.
  void map(WGPUBuffer staging, std::uint64_t bytes, bool* mapped);
  void hand_over(WGPUBuffer staging, std::size_t bytes, const Receiver& receiver);

  GpuInfo info_;
  std::optional<std::string> failure_;
  std::mutex failing_;
  BILLOW_WGPU(Instance) instance_;
  BILLOW_WGPU(Adapter) adapter_;
  BILLOW_WGPU(Device) device_;
  BILLOW_WGPU(Queue) queue_;
  std::map<BufferId, BILLOW_WGPU(Buffer)> buffers_;
  std::map<BindingsId, BILLOW_WGPU(BindGroup)> bindings_;
  std::map<PipelineId, BILLOW_WGPU(ComputePipeline)> pipelines_;
  std::map<PipelineId, BILLOW_WGPU(ShaderModule)> modules_;  // not yet compiled
  std::map<BindingsId, Order> orders_;
  std::map<std::string, PipelineId, std::less<>> pipeline_ids_;
  BILLOW_WGPU(Buffer) readback_;
  std::list<Parcel> under_way_;
  std::list<Parcel> spare_parcels_;
  std::uint32_t last_id_ = 0;
  std::uint64_t largest_buffer_ = 0;  // bytes
  std::uint64_t allocated_bytes_ = 0;
  std::uint64_t staged_bytes_ = 0;  // written since the last wait
  std::uint64_t submissions_ = 0;
  std::uint64_t pacing_index_ = 0;  // a submission to wait for before running far ahead
};

}  // namespace billow::gpu
