// Devices that the host made.
#include <wgpu.h>

#include "calls.hpp"
#include "gpu/native_device.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"

namespace billow::test {
namespace {

WGPUAdapter adapter() {
  return dynamic_cast<gpu::NativeDevice&>(*shared_gpu()).adapter();
}

BILLOW_WGPU(Device) make_device(std::uint32_t storage_buffers) {
  WGPULimits limits{};
  wgpuAdapterGetLimits(adapter(), &limits);
  limits.maxStorageBuffersPerShaderStage = storage_buffers;
  const WGPUDeviceDescriptor descriptor{.requiredLimits = &limits};
  BILLOW_WGPU(Device) device;
  wgpuAdapterRequestDevice(adapter(), &descriptor,
                           {nullptr, WGPUCallbackMode_AllowSpontaneous,
                            [](WGPURequestDeviceStatus, WGPUDevice made, WGPUStringView, void* out,
                               void*) { static_cast<BILLOW_WGPU(Device)*>(out)->reset(made); },
                            &device, nullptr});
  REQUIRE(device != nullptr);
  return device;
}

TEST_CASE("the host's device outlives a world that has reads under way") {
  const auto own = make_device(8);
  for (int round = 0; round < 2; ++round) {
    billow_device device{};
    OK(billow_device_adopt(adapter(), own.get(), &device));
    const CWorld world({.backend = BILLOW_GPU, .device = device});
    OK(billow_device_destroy(device));
    billow_world_info info{};
    OK(billow_describe_world(world, &info));
    CHECK(info.device == own.get());
    CHECK(info.device_name == gpu_info(*shared_gpu()).name);

    const billow_body drops = world.add("particles", {{"dimensions", billow_number(3)},
                                                      {"capacity", billow_number(64)},
                                                      {"max_hits", billow_number(16)}});
    world.add("emitter");
    OK(billow_step(world, frame, 1));
    const billow_hit* hits = nullptr;
    std::size_t count = 0;
    OK(billow_hits(world, drops, &hits, &count));
  }
  CHECK(wgpuDevicePoll(own.get(), 1, nullptr) != 0);
}

TEST_CASE("on the host's device, a refusal is an error and never reaches the host's callback") {
  // With no callback, wgpu-native would abort.
  const auto device = gpu::NativeDevice::adopt(adapter(), make_device(8).get());
  CHECK(fails_with(ErrorKind::out_of_memory, [&] {
    device->create_buffer(std::uint64_t{1} << 60, gpu::BufferUse::storage);
  }));
  const BufferId buffer = device->create_buffer(16, gpu::BufferUse::storage);
  SUBCASE("a shader") {
    CHECK(fails_with(ErrorKind::device, [&] { device->pipeline("fn main( {"); }));
  }
  SUBCASE("a write") {
    CHECK(fails_with(ErrorKind::device,
                     [&] { device->write(buffer, 16, std::array<std::byte, 4>{}); }));
  }
  SUBCASE("a copy") {
    const gpu::Command copy = gpu::Command::copy(buffer, 0, buffer, 32, 16);
    CHECK(fails_with(ErrorKind::device, [&] { device->submit({&copy, 1}); }));
  }
  CHECK(fails_with(ErrorKind::device, [&] { device->finish(); }));
}

TEST_CASE("a device goes on after a receiver has thrown") {
  const auto device = gpu::NativeDevice::adopt(adapter(), make_device(8).get());
  const BufferId buffer = device->create_buffer(16, gpu::BufferUse::storage);
  for (int round = 0; round < 2; ++round) {
    const auto refuse = [](std::span<const std::byte>) { throw std::bad_alloc(); };
    CHECK_THROWS_AS(device->read(buffer, 0, 16, refuse), std::bad_alloc);
    device->read_later(buffer, 16, refuse);
    CHECK_THROWS_AS(device->finish(), std::bad_alloc);
  }
}

TEST_CASE("a device below WebGPU's default limits is refused by name") {
  billow_device device{};
  check_bad(billow_device_adopt(adapter(), make_device(4).get(), &device),
            "maxStorageBuffersPerShaderStage of at least 8, not 4");
}

}  // namespace
}  // namespace billow::test
