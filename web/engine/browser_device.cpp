// gpu::Device on the browser's WebGPU. Each call passes numbers to src/device.ts.
#include "browser_device.hpp"

#include <array>
#include <string>
#include <unordered_map>
#include <utility>

#include "billow/error.hpp"
#include "calls.hpp"

using billow::gpu::Binding;
using billow::gpu::Command;
using Receiver = billow::gpu::Device::Receiver;
using Id = std::uint32_t;

static_assert(sizeof(Command) == 32 && sizeof(Binding) == 16, "src/device.ts reads these as words");

// A 64-bit integer would reach JavaScript as a newly allocated BigInt. No buffer exceeds 2 GB.
BILLOW_IMPORT(gpu_describe) void gpu_describe(Id device, std::uint32_t* five_words);
BILLOW_IMPORT(gpu_failure) std::size_t gpu_failure(Id device, char* text, std::size_t room);
BILLOW_IMPORT(gpu_create_buffer) Id gpu_create_buffer(Id device, std::size_t bytes, bool uniform);
BILLOW_IMPORT(gpu_destroy_buffer) void gpu_destroy_buffer(Id device, Id buffer);
BILLOW_IMPORT(gpu_pipeline) Id gpu_pipeline(Id device, const char* wgsl, std::size_t bytes);
BILLOW_IMPORT(gpu_create_bindings)
Id gpu_create_bindings(Id device, Id pipeline, const Binding* buffers, std::size_t count);
BILLOW_IMPORT(gpu_destroy_bindings) void gpu_destroy_bindings(Id device, Id bindings);
BILLOW_IMPORT(gpu_write)
void gpu_write(Id device, Id buffer, std::size_t offset, const std::byte* from, std::size_t bytes);
BILLOW_IMPORT(gpu_submit) void gpu_submit(Id device, const Command* commands, std::size_t count);
BILLOW_IMPORT(gpu_read)
void gpu_read(Id device, Id buffer, std::size_t offset, std::size_t bytes, Receiver* receiver);

namespace billow::web {
namespace {

// Browsers do not say how much memory a GPU has, and report a failed allocation only later. This
// limit, which is also WebAssembly's, turns a mistyped size into an error at once.
constexpr std::uint64_t most_bytes = (std::uint64_t{2} << 30) - 1;

class BrowserDevice final : public gpu::Device {
 public:
  explicit BrowserDevice(Id handle) : handle_(handle) {
    std::array<std::uint32_t, 5> words{};
    gpu_describe(handle, words.data());
    info_ = {.software = words[0] != 0, .limits = {words[1], words[2], words[3], words[4]}};
  }

  [[nodiscard]] const GpuInfo& info() const override { return info_; }

  BufferId create_buffer(std::uint64_t bytes, gpu::BufferUse use) override {
    check();
    if (held_ + bytes > most_bytes) {
      throw Error(ErrorKind::out_of_memory, "a world may hold 2 GB on a browser's GPU");
    }
    const BufferId buffer = gpu_create_buffer(handle_, bytes, use == gpu::BufferUse::uniform);
    if (buffer == 0) throw Error(ErrorKind::out_of_memory, "the GPU has no buffer that large");
    sizes_[buffer] = bytes;
    held_ += bytes;
    return buffer;
  }

  void destroy_buffer(BufferId buffer) noexcept override {
    held_ -= sizes_.extract(buffer).mapped();
    gpu_destroy_buffer(handle_, buffer);
  }

  gpu::PipelineId pipeline(std::string_view wgsl) override {
    check();
    return gpu_pipeline(handle_, wgsl.data(), wgsl.size());
  }

  gpu::BindingsId create_bindings(gpu::PipelineId pipeline,
                                  std::span<const Binding> buffers) override {
    check();
    return gpu_create_bindings(handle_, pipeline, buffers.data(), buffers.size());
  }

  void destroy_bindings(gpu::BindingsId bindings) noexcept override {
    gpu_destroy_bindings(handle_, bindings);
  }

  void write(BufferId buffer, std::uint64_t offset, std::span<const std::byte> bytes) override {
    check();
    gpu_write(handle_, buffer, offset, bytes.data(), bytes.size());
  }

  void submit(std::span<const Command> commands) override {
    check();
    gpu_submit(handle_, commands.data(), commands.size());
  }

  void read(BufferId buffer, std::uint64_t offset, std::uint64_t bytes,
            Receiver receiver) override {
    check();
    gpu_read(handle_, buffer, offset, bytes, new Receiver(std::move(receiver)));
  }

  // The waiting is done by World.finish in src/world.ts.
  void finish() override { check(); }

 private:
  void check() {
    if (const std::size_t bytes = gpu_failure(handle_, failure_.data(), failure_.size())) {
      throw Error(ErrorKind::device, std::string(failure_.data(), bytes));
    }
  }

  Id handle_;
  GpuInfo info_;
  std::unordered_map<BufferId, std::uint64_t> sizes_;
  std::uint64_t held_ = 0;  // bytes
  std::array<char, 512> failure_{};
};

}  // namespace

std::shared_ptr<gpu::Device> make_browser_device(std::uint32_t handle) {
  return std::make_shared<BrowserDevice>(handle);
}

// Ends a gpu_read. `from` is null when the read failed.
BILLOW_EXPORT(receive) void receive(Receiver* receiver, const std::byte* from, std::size_t bytes) {
  const std::unique_ptr<Receiver> owned(receiver);
  if (from != nullptr) (*receiver)({from, bytes});
}

}  // namespace billow::web
