// Gives birth to a vector of particles at a time.

using WordTag = hn::RebindToUnsigned<LaneTag>;

struct Words {
  HWY_INLINE explicit Words(std::uint32_t value) : v(hn::Set(WordTag(), value)) {}
  HWY_INLINE explicit Words(hn::Vec<WordTag> vector) : v(vector) {}

  hn::Vec<WordTag> v;
};

// clang-format off
HWY_INLINE Words operator+(Words a, Words b) { return Words(hn::Add(a.v, b.v)); }
HWY_INLINE Words operator*(Words a, Words b) { return Words(hn::Mul(a.v, b.v)); }
HWY_INLINE Words operator^(Words a, Words b) { return Words(hn::Xor(a.v, b.v)); }
template <int bits>
HWY_INLINE Words shifted_right(Words a) { return Words(hn::ShiftRight<bits>(a.v)); }
// clang-format on

HWY_INLINE Lanes to_number(Words a) {
  return Lanes(hn::ConvertTo(LaneTag(), hn::BitCast(hn::RebindToSigned<LaneTag>(), a.v)));
}

#include "physics/emission.inl"

HWY_INLINE Corners<Lanes> pick_faces(std::span<const backend::EmitterFace> faces, Words keys) {
  Stored<Corners> picked{};
  std::array<std::uint32_t, lane_count> key{};
  hn::StoreU(keys.v, WordTag(), key.data());
  for (std::size_t lane = 0; lane < lane_count && !faces.empty(); ++lane) {
    const auto& face =
        *std::ranges::lower_bound(faces, key[lane], {}, &backend::EmitterFace::last_key);
    picked.set(record_in(lane), {face.a, face.b, face.c});
  }
  return picked.load();
}

// Fills rows [begin, end) with a run's births from `first` on, and gives how many of the living
// they replace.
std::uint64_t give_birth(std::span<Block> blocks, std::size_t begin, std::size_t end,
                         std::uint32_t first, const backend::Births& run,
                         std::span<const backend::EmitterFace> faces,
                         const PoolStep<float>& constants) {
  const PoolStep<Lanes> step = spread(constants);
  const Spout<Lanes> spout = spread(run.spout);
  std::uint64_t replaced = 0;
  for (std::size_t row = begin / lane_count * lane_count; row < end; row += lane_count) {
    std::uint32_t lanes = (1U << std::min<std::size_t>(end - row, lane_count)) - 1;
    if (row < begin) lanes &= ~0U << (begin - row);
    const Words index(hn::Iota(WordTag(), first + static_cast<std::uint32_t>(row - begin)));
    const Words keys = particle_key(Words(run.stream), Words(run.number) + index);
    const PoolRow<Lanes> born =
        newborn(spout, to_number(index), draws_of<Lanes>(keys),
                pick_faces(faces.subspan(run.first_face, run.faces), keys), step);
    Block& block = blocks[row / lane_count];
    const PoolRow<Lanes> old = block.load();
    replaced += std::popcount(bits_of(is_replaced(old.age, old.lifetime, born)) & lanes);
    block.store(blend(mask_of(lanes), born, old));
  }
  return replaced;
}
