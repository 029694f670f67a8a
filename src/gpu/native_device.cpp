#include "gpu/native_device.hpp"

#include <wgpu.h>

#include <algorithm>
#include <cstring>
#include <future>
#include <utility>
#include <vector>

#include "gpu/abort_guard.hpp"

namespace billow::gpu {
namespace {

// Submissions between waits, so that a caller who never reads cannot queue work without end.
constexpr std::uint64_t pacing_interval = 128;
// Writes go through staging memory that only a wait frees.
constexpr std::uint64_t staging_budget = std::uint64_t{128} << 20;
// Staging buffers that read_later keeps for reuse.
constexpr std::size_t most_spare_parcels = 16;

std::string to_string(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return {text.data, text.length == WGPU_STRLEN ? std::strlen(text.data) : text.length};
}

// wgpu's messages are indented trees of causes.
std::string on_one_line(std::string_view message) {
  std::string line;
  for (const char c : message) {
    if (c != ' ' && c != '\n') {
      line += c;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

// A buffer that stayed mapped, after its receiver threw, would fail the next submission.
struct Unmap {
  void operator()(WGPUBuffer buffer) const { wgpuBufferUnmap(buffer); }
};

// Runs `call`, and gives the message of its first error of this kind. The device's own callback,
// which may be a host's, never hears of that.
template <class Call>
std::optional<std::string> error_of(WGPUDevice device, WGPUErrorFilter filter, Call call) {
  std::optional<std::string> error;
  wgpuDevicePushErrorScope(device, filter);
  call();
  // wgpu-native answers before it returns.
  wgpuDevicePopErrorScope(
      device,
      {nullptr, WGPUCallbackMode_AllowSpontaneous,
       [](WGPUPopErrorScopeStatus, WGPUErrorType type, WGPUStringView text, void* out, void*) {
         if (type != WGPUErrorType_NoError)
           *static_cast<std::optional<std::string>*>(out) = to_string(text);
       },
       &error, nullptr});
  return error;
}

// Higher is better; 0 is a software adapter.
int rank(WGPUAdapterType type) {
  switch (type) {
    case WGPUAdapterType_DiscreteGPU:
      return 3;
    case WGPUAdapterType_IntegratedGPU:
      return 2;
    case WGPUAdapterType_CPU:
      return 0;
    default:
      return 1;
  }
}

}  // namespace

std::shared_ptr<NativeDevice> NativeDevice::open(const GpuOptions& options) {
  std::shared_ptr<NativeDevice> device(new NativeDevice);
  return device->choose_adapter(options) && device->request_device(options) ? device : nullptr;
}

std::shared_ptr<NativeDevice> NativeDevice::adopt(WGPUAdapter adapter, WGPUDevice handle) {
  std::shared_ptr<NativeDevice> device(new NativeDevice);
  wgpuAdapterAddRef(adapter);
  device->adapter_.reset(adapter);
  wgpuDeviceAddRef(handle);
  device->device_.reset(handle);
  device->start();
  return device;
}

NativeDevice::~NativeDevice() {
  // A host may keep the device, and its polls must find no callback of ours.
  if (!under_way_.empty()) survives([&] { wgpuDevicePoll(handle(), 1, nullptr); });
  // Releasing a device polls it, which aborts if it is lost.
  // It also calls back for the reads that are under way, so those go after it.
  queue_.reset();
  if (WGPUDevice device = device_.release()) survives([&] { wgpuDeviceRelease(device); });
}

bool NativeDevice::choose_adapter(const GpuOptions& options) {
  WGPUInstanceExtras extras{};
  extras.chain.sType = static_cast<WGPUSType>(WGPUSType_InstanceExtras);
  // OpenGL is slow to probe and too weak for these shaders.
  extras.backends = WGPUInstanceBackend_Primary;
  extras.flags = WGPUInstanceFlag_DiscardHalLabels;
  WGPUInstanceDescriptor descriptor{};
  descriptor.nextInChain = &extras.chain;
  instance_.reset(wgpuCreateInstance(&descriptor));
  if (!instance_) return false;

  std::vector<WGPUAdapter> adapters(wgpuInstanceEnumerateAdapters(instance(), nullptr, nullptr));
  if (adapters.empty()) return false;
  wgpuInstanceEnumerateAdapters(instance(), nullptr, adapters.data());
  int best = options.allow_software ? -1 : 0;
  for (WGPUAdapter candidate : adapters) {
    BILLOW_WGPU(Adapter) owned(candidate);
    WGPUAdapterInfo about{};
    wgpuAdapterGetInfo(candidate, &about);
    if (rank(about.adapterType) > best) {
      best = rank(about.adapterType);
      adapter_ = std::move(owned);
    }
    wgpuAdapterInfoFreeMembers(about);
  }
  return adapter_ != nullptr;
}

bool NativeDevice::request_device(const GpuOptions& options) {
  WGPUDeviceDescriptor descriptor{};
  WGPULimits limits{};
  wgpuAdapterGetLimits(adapter(), &limits);
  if (!options.default_limits) descriptor.requiredLimits = &limits;
  // Viewers time their frames with these.
  const WGPUFeatureName timestamps = WGPUFeatureName_TimestampQuery;
  if (!options.default_limits && wgpuAdapterHasFeature(adapter(), timestamps) != 0) {
    descriptor.requiredFeatures = &timestamps;
    descriptor.requiredFeatureCount = 1;
  }
  descriptor.deviceLostCallbackInfo = {
      nullptr, WGPUCallbackMode_AllowSpontaneous,
      [](const WGPUDevice*, WGPUDeviceLostReason, WGPUStringView message, void* self, void*) {
        static_cast<NativeDevice*>(self)->fail("the GPU was lost: " + to_string(message));
      },
      this, nullptr};
  descriptor.uncapturedErrorCallbackInfo = {
      nullptr,
      [](const WGPUDevice*, WGPUErrorType, WGPUStringView message, void* self, void*) {
        static_cast<NativeDevice*>(self)->fail("the GPU refused a command: " + to_string(message));
      },
      this, nullptr};
  // wgpu-native answers before it returns.
  wgpuAdapterRequestDevice(
      adapter(), &descriptor,
      {nullptr, WGPUCallbackMode_AllowSpontaneous,
       [](WGPURequestDeviceStatus, WGPUDevice device, WGPUStringView, void* self, void*) {
         static_cast<NativeDevice*>(self)->device_.reset(device);
       },
       this, nullptr});
  if (device_) start();
  return device_ != nullptr;
}

void NativeDevice::start() {
  queue_.reset(wgpuDeviceGetQueue(handle()));
  WGPUAdapterInfo about{};
  wgpuAdapterGetInfo(adapter(), &about);
  info_.name = to_string(about.device);
  info_.driver = to_string(about.description);
  info_.software = rank(about.adapterType) == 0;
  wgpuAdapterInfoFreeMembers(about);
  WGPULimits limits{};
  wgpuDeviceGetLimits(handle(), &limits);
  largest_buffer_ = limits.maxBufferSize;
  info_.limits = {
      .binding_bytes = std::min<std::uint64_t>(
          {limits.maxStorageBufferBindingSize, limits.maxBufferSize, std::uint64_t{1} << 31}),
      .workgroup_bytes = limits.maxComputeWorkgroupStorageSize,
      .workgroup_invocations =
          std::min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX),
      .workgroups_per_dimension = limits.maxComputeWorkgroupsPerDimension};
}

void NativeDevice::fail(std::string_view message) {
  // The threads that compile may fail together.
  const std::scoped_lock lock(failing_);
  // Later errors follow from the first.
  if (!failure_) failure_ = on_one_line(message);
}

void NativeDevice::check() const {
  if (failure_) throw Error(ErrorKind::device, *failure_);
}

template <class Call>
void NativeDevice::call_guarded(Call call) {
  check();
  if (!survives(call)) fail("the GPU was lost, or refused a submission");
  check();
}

template <class Call>
void NativeDevice::call_validated(Call call) {
  check();
  if (const auto error = error_of(handle(), WGPUErrorFilter_Validation, call))
    fail("the GPU refused a command: " + *error);
  check();
}

BILLOW_WGPU(Buffer) NativeDevice::allocate(std::uint64_t bytes, WGPUBufferUsage usage) {
  check();
  WGPUBufferDescriptor descriptor{};
  descriptor.usage = usage;
  descriptor.size = bytes;
  BILLOW_WGPU(Buffer) buffer;
  // To WebGPU, a buffer past the limit is a mistake and not a want of memory.
  const bool full = bytes > largest_buffer_ || error_of(handle(), WGPUErrorFilter_OutOfMemory, [&] {
                      buffer.reset(wgpuDeviceCreateBuffer(handle(), &descriptor));
                    });
  check();
  if (full) throw Error(ErrorKind::out_of_memory, "it does not fit in the memory of " + info_.name);
  return buffer;
}

BufferId NativeDevice::create_buffer(std::uint64_t bytes, BufferUse use) {
  const WGPUBufferUsage usage =
      use == BufferUse::uniform
          ? WGPUBufferUsage_Uniform
          : WGPUBufferUsage_Storage | WGPUBufferUsage_Vertex | WGPUBufferUsage_CopySrc;
  buffers_.emplace(++last_id_, allocate(bytes, usage | WGPUBufferUsage_CopyDst));
  allocated_bytes_ += bytes;
  return last_id_;
}

void NativeDevice::destroy_buffer(BufferId buffer) noexcept {
  const auto found = buffers_.find(buffer);
  if (found == buffers_.end()) return;
  allocated_bytes_ -= wgpuBufferGetSize(found->second.get());
  // Released, not destroyed: queued writes may still name it, and wgpu frees it after them.
  buffers_.erase(found);
}

PipelineId NativeDevice::pipeline(std::string_view wgsl) {
  check();
  if (const auto known = pipeline_ids_.find(wgsl); known != pipeline_ids_.end()) {
    return known->second;
  }
  WGPUShaderSourceWGSL source{{nullptr, WGPUSType_ShaderSourceWGSL}, to_wgpu(wgsl)};
  const WGPUShaderModuleDescriptor module_descriptor{&source.chain, {}};
  BILLOW_WGPU(ShaderModule) module;
  call_validated([&] { module.reset(wgpuDeviceCreateShaderModule(handle(), &module_descriptor)); });
  modules_.emplace(++last_id_, std::move(module));
  pipeline_ids_.emplace(wgsl, last_id_);
  return last_id_;
}

BindingsId NativeDevice::create_bindings(PipelineId pipeline, std::span<const Binding> buffers) {
  check();
  Order order{pipeline, {}, {}};
  for (std::uint32_t i = 0; i < buffers.size(); ++i) {
    WGPUBuffer bound = buffer(buffers[i].buffer);
    wgpuBufferAddRef(bound);
    order.buffers.emplace_back(bound);
    order.entries.push_back({.binding = i, .buffer = bound, .size = buffers[i].bytes});
  }
  orders_.emplace(++last_id_, std::move(order));
  return last_id_;
}

// A scene with contact has two dozen pipelines, and the driver takes up to half a second for each.
// So they wait for the first submission, and are then compiled side by side.
void NativeDevice::fill_orders() {
  const auto compile = [this](WGPUShaderModule module) {
    WGPUComputePipelineDescriptor descriptor{};
    descriptor.compute.module = module;
    descriptor.compute.entryPoint = to_wgpu("main");
    return BILLOW_WGPU(ComputePipeline)(wgpuDeviceCreateComputePipeline(handle(), &descriptor));
  };
  // A host's callbacks may expect the host's threads.
  const auto policy =
      instance_ ? std::launch::async | std::launch::deferred : std::launch::deferred;
  call_validated([&] {
    std::map<PipelineId, std::future<BILLOW_WGPU(ComputePipeline)>> compiling;
    for (const auto& [id, module] : modules_)
      compiling[id] = std::async(policy, compile, module.get());
    for (auto& [id, pipeline] : compiling) pipelines_[id] = pipeline.get();
  });
  modules_.clear();
  for (const auto& [id, order] : std::exchange(orders_, {})) {
    const BILLOW_WGPU(BindGroupLayout)
        layout(wgpuComputePipelineGetBindGroupLayout(pipelines_.at(order.pipeline).get(), 0));
    const WGPUBindGroupDescriptor descriptor{
        nullptr, {}, layout.get(), order.entries.size(), order.entries.data()};
    auto& made = bindings_[id];
    call_validated([&] { made.reset(wgpuDeviceCreateBindGroup(handle(), &descriptor)); });
  }
}

void NativeDevice::destroy_bindings(BindingsId bindings) noexcept {
  orders_.erase(bindings);
  bindings_.erase(bindings);
}

void NativeDevice::write(BufferId buffer, std::uint64_t offset, std::span<const std::byte> bytes) {
  WGPUBuffer target = this->buffer(buffer);
  call_validated(
      [&] { wgpuQueueWriteBuffer(queue(), target, offset, bytes.data(), bytes.size()); });
  staged_bytes_ += bytes.size();
  if (staged_bytes_ > staging_budget) finish();
}

void NativeDevice::submit(std::span<const Command> commands) {
  check();
  if (!orders_.empty()) fill_orders();
  const BILLOW_WGPU(CommandEncoder) encoder(wgpuDeviceCreateCommandEncoder(handle(), nullptr));
  BILLOW_WGPU(ComputePassEncoder) pass;
  PipelineId current = 0;
  const auto end_pass = [&] {
    if (pass) wgpuComputePassEncoderEnd(pass.get());
    pass.reset();
    current = 0;
  };
  for (const Command& command : commands) {
    if (command.kind == Command::Kind::copy) {
      end_pass();
      wgpuCommandEncoderCopyBufferToBuffer(encoder.get(), buffer(command.first),
                                           command.from_offset, buffer(command.second),
                                           command.to_offset, command.bytes);
      continue;
    }
    if (!pass) pass.reset(wgpuCommandEncoderBeginComputePass(encoder.get(), nullptr));
    if (std::exchange(current, command.first) != command.first) {
      wgpuComputePassEncoderSetPipeline(pass.get(), pipelines_.at(current).get());
    }
    wgpuComputePassEncoderSetBindGroup(pass.get(), 0, bindings_.at(command.second).get(), 0,
                                       nullptr);
    wgpuComputePassEncoderDispatchWorkgroups(pass.get(), command.workgroups[0],
                                             command.workgroups[1], 1);
  }
  end_pass();
  submit(encoder.get());
}

void NativeDevice::submit(WGPUCommandEncoder encoder) {
  BILLOW_WGPU(CommandBuffer) commands;
  // An encoder keeps its errors until it is finished.
  call_validated([&] { commands.reset(wgpuCommandEncoderFinish(encoder, nullptr)); });
  WGPUCommandBuffer raw = commands.get();
  WGPUSubmissionIndex index = 0;
  call_guarded([&] { index = wgpuQueueSubmitForIndex(queue(), 1, &raw); });
  if (++submissions_ % pacing_interval != 0) return;
  const WGPUSubmissionIndex earlier = std::exchange(pacing_index_, index);
  if (earlier != 0) call_guarded([&] { wgpuDevicePoll(handle(), 1, &earlier); });
}

void NativeDevice::poll(bool wait) {
  call_guarded([&] { wgpuDevicePoll(handle(), wait ? 1 : 0, nullptr); });
}

void NativeDevice::read(BufferId buffer, std::uint64_t offset, std::uint64_t bytes,
                        Receiver receiver) {
  check();
  if (!readback_ || wgpuBufferGetSize(readback_.get()) < bytes) {
    readback_ = allocate(bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst);
  }
  const BILLOW_WGPU(CommandEncoder) encoder(wgpuDeviceCreateCommandEncoder(handle(), nullptr));
  wgpuCommandEncoderCopyBufferToBuffer(encoder.get(), this->buffer(buffer), offset, readback_.get(),
                                       0, bytes);
  submit(encoder.get());
  map(readback_.get(), bytes, nullptr);
  poll(true);
  hand_over(readback_.get(), bytes, receiver);
}

void NativeDevice::map(WGPUBuffer staging, std::uint64_t bytes, bool* mapped) {
  wgpuBufferMapAsync(
      staging, WGPUMapMode_Read, 0, bytes,
      {nullptr, WGPUCallbackMode_AllowSpontaneous,
       [](WGPUMapAsyncStatus status, WGPUStringView message, void* self, void* mapped) {
         if (status != WGPUMapAsyncStatus_Success) {
           static_cast<NativeDevice*>(self)->fail("reading from the GPU failed: " +
                                                  to_string(message));
         } else if (mapped != nullptr) {
           *static_cast<bool*>(mapped) = true;
         }
       },
       this, mapped});
}

void NativeDevice::hand_over(WGPUBuffer staging, std::size_t bytes, const Receiver& receiver) {
  const void* mapped = nullptr;
  call_guarded([&] { mapped = wgpuBufferGetConstMappedRange(staging, 0, bytes); });
  const std::unique_ptr<WGPUBufferImpl, Unmap> mapping(staging);
  receiver({static_cast<const std::byte*>(mapped), bytes});
}

void NativeDevice::read_later(BufferId buffer, std::uint64_t bytes, Receiver receiver) {
  check();
  auto parcel = std::ranges::find(spare_parcels_, bytes, [](const Parcel& spare) {
    return wgpuBufferGetSize(spare.staging.get());
  });
  if (parcel == spare_parcels_.end()) {
    if (spare_parcels_.size() > most_spare_parcels) spare_parcels_.pop_front();
    parcel = spare_parcels_.insert(
        spare_parcels_.end(),
        {false, {}, allocate(bytes, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst)});
  }
  const BILLOW_WGPU(CommandEncoder) encoder(wgpuDeviceCreateCommandEncoder(handle(), nullptr));
  wgpuCommandEncoderCopyBufferToBuffer(encoder.get(), this->buffer(buffer), 0,
                                       parcel->staging.get(), 0, bytes);
  submit(encoder.get());
  parcel->mapped = false;
  parcel->receiver = std::move(receiver);
  under_way_.splice(under_way_.end(), spare_parcels_, parcel);
  map(parcel->staging.get(), bytes, &parcel->mapped);
}

void NativeDevice::deliver() {
  if (under_way_.empty()) return;
  poll(false);
  while (!under_way_.empty() && under_way_.front().mapped) {
    Parcel& parcel = under_way_.front();
    spare_parcels_.splice(spare_parcels_.end(), under_way_, under_way_.begin());
    WGPUBuffer staging = parcel.staging.get();
    hand_over(staging, wgpuBufferGetSize(staging), std::exchange(parcel.receiver, nullptr));
  }
}

void NativeDevice::finish() {
  // Writes wait in the queue until something is submitted.
  if (std::exchange(staged_bytes_, 0) > 0)
    call_guarded([&] { wgpuQueueSubmit(queue(), 0, nullptr); });
  poll(true);
  deliver();
}

}  // namespace billow::gpu

std::shared_ptr<billow::gpu::Device> billow::open_gpu(const GpuOptions& options) {
  return gpu::NativeDevice::open(options);
}
