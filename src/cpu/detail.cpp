// Fine meshes on the CPU. Nothing is computed until it is read, and then only the rows asked for.
#include "prepare/detail.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <vector>

#include "billow/devices.hpp"
#include "cpu/engine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/detail.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace billow::cpu::HWY_NAMESPACE {
namespace {

#include "cpu/lanes.inl"
#include "cpu/records.inl"

#include "physics/detail.inl"

// A coarse row is its position and strain, its velocity, and its normal.
constexpr std::uint32_t records_in_row = 3;

struct StitchVector {
  Stored<Stitch> stitches;
  std::array<Places<std::uint32_t>, 3> corners;
};

HWY_INLINE ClothRow<Lanes> gather_rows(const Record* records, const Places<std::uint32_t>& places) {
  const auto [position, strain] = gather(records, places);
  return {position, gather(records + 1, places).vector, gather(records + 2, places).vector, strain};
}

class Details final : public backend::DetailSolver {
 public:
  explicit Details(const prepare::Detail& detail) {
    const std::size_t count = (detail.rows.size() + lane_count - 1) / lane_count;
    require_host_memory(count * sizeof(StitchVector));
    vectors_.resize(count);
    for (std::size_t vertex = 0; vertex < detail.rows.size(); ++vertex) {
      StitchVector& vector = vectors_[vertex / lane_count];
      vector.stitches.set(vertex % lane_count, detail.stitches[vertex]);
      for (std::size_t i = 0; i < 3; ++i)
        vector.corners[i][vertex % lane_count] = place_of(records_in_row * detail.rows[vertex][i]);
    }
    table_.resize(detail.coarse_rows * backend::cloth_columns);
    records_.resize(detail.coarse_rows * records_in_row);
  }

  std::unique_ptr<backend::DetailTable> follow(backend::ClothSolver& cloth, int slot) override;

  void load(backend::ClothSolver& cloth, int slot) {
    const std::size_t rows = records_.size() / records_in_row;
    cloth.read(slot, {0, rows, 0, backend::cloth_columns}, table_.data());
    for (std::size_t i = 0; i < rows; ++i) {
      const float* row = &table_[i * backend::cloth_columns];
      records_[records_in_row * i] = {row[0], row[1], row[2], row[9]};
      records_[records_in_row * i + 1] = {row[3], row[4], row[5]};
      records_[records_in_row * i + 2] = {row[6], row[7], row[8]};
    }
  }

  void read(const Slice& slice, float* out) const {
    const std::size_t end = slice.first + slice.count;
    for (std::size_t vertex = slice.first; vertex < end;) {
      const StitchVector& vector = vectors_[vertex / lane_count];
      Stored<ClothRow> rows;
      rows.store(follow_cloth(gather_rows(records_.data(), vector.corners[0]),
                              gather_rows(records_.data(), vector.corners[1]),
                              gather_rows(records_.data(), vector.corners[2]),
                              vector.stitches.load()));
      for (const std::size_t stop = std::min(end, (vertex / lane_count + 1) * lane_count);
           vertex < stop; ++vertex) {
        for (int i = 0; i < slice.columns; ++i)
          *out++ = rows.numbers[slice.first_column + i].lane[lane_of(vertex % lane_count)];
      }
    }
  }

  // Whose rows were loaded last, if they are still current.
  const backend::DetailTable* loaded = nullptr;

 private:
  std::vector<StitchVector> vectors_;
  std::vector<float> table_;
  std::vector<Record> records_;
};

class Table final : public backend::DetailTable {
 public:
  Table(Details& details, backend::ClothSolver& cloth, int slot)
      : details_(details), cloth_(cloth), slot_(slot) {}

  void publish() override { details_.loaded = nullptr; }

  void read(const Slice& slice, float* out) override {
    if (std::exchange(details_.loaded, this) != this) details_.load(cloth_, slot_);
    details_.read(slice, out);
  }

 private:
  Details& details_;
  backend::ClothSolver& cloth_;
  int slot_;
};

std::unique_ptr<backend::DetailTable> Details::follow(backend::ClothSolver& cloth, int slot) {
  return std::make_unique<Table>(*this, cloth, slot);
}

}  // namespace

std::unique_ptr<backend::DetailSolver> details_for_target(const prepare::Detail& detail) {
  return std::make_unique<Details>(detail);
}

}  // namespace billow::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace billow::cpu {

HWY_EXPORT(details_for_target);

std::unique_ptr<backend::DetailSolver> make_details(const prepare::Detail& detail) {
  return HWY_DYNAMIC_DISPATCH(details_for_target)(detail);
}

}  // namespace billow::cpu
#endif
