// Fine meshes on the GPU: one dispatch turns a cloth's published rows into its fine mesh's.
#include "prepare/detail.hpp"

#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "gpu/storage.hpp"

namespace billow::gpu {
namespace {

constexpr int stitching_workgroup = 128;
constexpr const char* detail_mesh = "a detail mesh";

class Rows final : public backend::DetailTable {
 public:
  Rows(Queue& queue, PipelineId pipeline, const Storage& rows, const Storage& stitches,
       std::size_t count, const DevicePart& coarse)
      : queue_(queue),
        pipeline_(pipeline),
        first_row_(queue.device()),
        heads_(queue, count * head_bytes, detail_mesh),
        tails_(queue, count * tail_bytes, detail_mesh),
        surfaces_(queue, count * head_bytes, detail_mesh),
        part_{0, count, 0, heads_.buffer.id(), tails_.buffer.id(), surfaces_.buffer.id()} {
    first_row_.set(queue, static_cast<std::uint32_t>(coarse.offset));
    const std::size_t end = coarse.offset + coarse.count;
    bindings_ = make_bindings(queue.device(), pipeline,
                              {first_row_.binding(),
                               rows.binding(),
                               stitches.binding(),
                               {coarse.head, end * head_bytes},
                               {coarse.tail, end * tail_bytes},
                               {coarse.surface, end * head_bytes},
                               heads_.binding(),
                               tails_.binding(),
                               surfaces_.binding()});
  }

  void publish() override {
    queue_.record(dispatch_over(queue_.limits(), pipeline_, bindings_.id(), part_.count,
                                stitching_workgroup));
  }

  void read(const Slice& slice, float* out) override { read_part(queue_, part_, slice, out); }

  [[nodiscard]] std::span<const DevicePart> parts() const override { return {&part_, 1}; }

 private:
  Queue& queue_;
  PipelineId pipeline_;
  Uniform<std::uint32_t> first_row_;
  Storage heads_, tails_, surfaces_;
  DevicePart part_;
  Bindings bindings_;
};

class Details final : public backend::DetailSolver {
 public:
  Details(Queue& queue, const prepare::Detail& detail)
      : queue_(queue),
        count_(detail.rows.size()),
        stitches_(queue, detail.stitches, detail_mesh),
        rows_(queue, detail.rows, detail_mesh),
        pipeline_(queue.device().pipeline(wgsl_constant("WORKGROUP_SIZE", stitching_workgroup)
                                              .append(shaders::detail_formulas)
                                              .append(shaders::detail))) {}

  std::unique_ptr<backend::DetailTable> follow(backend::ClothSolver& cloth, int slot) override {
    return std::make_unique<Rows>(queue_, pipeline_, rows_, stitches_, count_,
                                  cloth.parts(slot).front());
  }

 private:
  Queue& queue_;
  std::size_t count_;
  Storage stitches_, rows_;
  PipelineId pipeline_;
};

}  // namespace

std::unique_ptr<backend::DetailSolver> make_details(Queue& queue, const prepare::Detail& detail) {
  return std::make_unique<Details>(queue, detail);
}

}  // namespace billow::gpu
