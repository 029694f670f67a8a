#include "meter.hpp"

#include <wgpu.h>

#include <algorithm>
#include <cstring>

#include "gpu/abort_guard.hpp"

namespace billow::app {
namespace {

constexpr double figures_interval = 0.5;  // s

using Stamps = std::array<std::uint64_t, 3>;

WGPUBuffer make_stamps(gpu::NativeDevice& device, WGPUBufferUsage usage) {
  const WGPUBufferDescriptor descriptor{.usage = usage, .size = sizeof(Stamps)};
  return wgpuDeviceCreateBuffer(device.handle(), &descriptor);
}

}  // namespace

Meter::Meter(gpu::NativeDevice& device) : device_(device), recorder_(device) {
  if (wgpuDeviceHasFeature(device.handle(), WGPUFeatureName_TimestampQuery) == 0) return;
  const WGPUQuerySetDescriptor descriptor{.type = WGPUQueryType_Timestamp,
                                          .count = std::tuple_size_v<Stamps>};
  queries_.reset(wgpuDeviceCreateQuerySet(device.handle(), &descriptor));
  resolved_.reset(make_stamps(device, WGPUBufferUsage_QueryResolve | WGPUBufferUsage_CopySrc));
  for (Frame& frame : frames_) {
    frame.stamps.reset(make_stamps(device, WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst));
  }
}

Meter::~Meter() {
  // Callbacks that are still to come point into this object.
  gpu::survives([&] { wgpuDevicePoll(device_.handle(), 1, nullptr); });
}

void Meter::mark(std::uint32_t index) {
  if (queries_) {
    const WGPUComputePassTimestampWrites writes{queries_.get(), index,
                                                WGPU_QUERY_SET_INDEX_UNDEFINED};
    const WGPUComputePassDescriptor descriptor{.timestampWrites = &writes};
    const BILLOW_WGPU(ComputePassEncoder)
        pass(wgpuCommandEncoderBeginComputePass(recorder_.encoder(), &descriptor));
    wgpuComputePassEncoderEnd(pass.get());
  } else {
    device_.finish();
  }
  frames_[current_].host[index] = std::chrono::duration<double>(Clock::now() - start_).count();
}

void Meter::begin(double frame_time) {
  current_ = (current_ + 1) % frames_.size();
  device_.poll(frames_[current_].state == Frame::State::waiting);
  for (std::size_t age = 0; age < frames_.size(); ++age) {
    collect(frames_[(current_ + age) % frames_.size()]);
  }
  frame_ = {frame_.sum + frame_time, frame_.count + 1};
  if (frame_.sum >= figures_interval) {
    figures_.fps = frame_.count / frame_.sum;
    if (solver_.count > 0) figures_.solver_ms = 1000 * solver_.sum / solver_.count;
    if (drawing_.count > 0) figures_.drawing_ms = 1000 * drawing_.sum / drawing_.count;
    frame_ = solver_ = drawing_ = {};
  }
  mark(0);
  recorder_.submit();
}

void Meter::stepped(int steps, Backend backend) {
  frames_[current_].steps = steps;
  frames_[current_].on_gpu = backend == Backend::gpu;
  mark(1);
  recorder_.submit();
}

void Meter::drawn() {
  mark(2);
  Frame& frame = frames_[current_];
  if (!queries_) {
    count(frame, frame.host);
    return;
  }
  wgpuCommandEncoderResolveQuerySet(recorder_.encoder(), queries_.get(), 0,
                                    std::tuple_size_v<Stamps>, resolved_.get(), 0);
  wgpuCommandEncoderCopyBufferToBuffer(recorder_.encoder(), resolved_.get(), 0, frame.stamps.get(),
                                       0, sizeof(Stamps));
  recorder_.submit();
  frame.state = Frame::State::waiting;
  wgpuBufferMapAsync(frame.stamps.get(), WGPUMapMode_Read, 0, sizeof(Stamps),
                     {nullptr, WGPUCallbackMode_AllowSpontaneous,
                      [](WGPUMapAsyncStatus status, WGPUStringView, void* state, void*) {
                        *static_cast<Frame::State*>(state) = status == WGPUMapAsyncStatus_Success
                                                                 ? Frame::State::mapped
                                                                 : Frame::State::free;
                      },
                      &frame.state, nullptr});
}

void Meter::collect(Frame& frame) {
  if (frame.state != Frame::State::mapped) return;
  Stamps stamps{};
  std::memcpy(stamps.data(), wgpuBufferGetConstMappedRange(frame.stamps.get(), 0, sizeof(Stamps)),
              sizeof(Stamps));
  wgpuBufferUnmap(frame.stamps.get());
  frame.state = Frame::State::free;
  // A GPU's clock can start again, as after a change of power state.
  if (!std::ranges::is_sorted(stamps)) return;
  const double tick = 1e-9 * wgpuQueueGetTimestampPeriod(device_.queue());
  count(frame, {0, static_cast<double>(stamps[1] - stamps[0]) * tick,
                static_cast<double>(stamps[2] - stamps[0]) * tick});
}

void Meter::count(const Frame& frame, const Marks& device) {
  const Marks& solver_marks = frame.on_gpu ? device : frame.host;
  const double solver = solver_marks[1] - solver_marks[0];
  const double drawing = device[2] - device[1];
  if (frame.steps > 0) {
    step_cost_ = solver / frame.steps;
    solver_ = {solver_.sum + solver, solver_.count + frame.steps};
  }
  drawing_ = {drawing_.sum + drawing, drawing_.count + 1};
  work_time_ = std::max(frame.host[2] - frame.host[0], solver + drawing);
}

}  // namespace billow::app
