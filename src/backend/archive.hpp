// The bytes of a checkpoint. A class lists its state once, in a method that both saves and
// restores. Saving writes to nothing that it is given. Every item is padded to four bytes.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace billow::backend {

static_assert(std::endian::native == std::endian::little, "numbers are kept as they lie in memory");

// Raise it when something that a solver keeps changes its meaning but not its size.
inline constexpr int solver_revision = 2;

class Archive {
 public:
  // The most that room() gives at once.
  static constexpr std::size_t piece_bytes = std::size_t{4} << 20;
  // Passes on the first of the bytes, and tells how many. It leaves less than a piece.
  using Drain = std::function<std::size_t(std::span<const std::byte>)>;

  // Only counts what would be saved.
  Archive() = default;
  // Saves. Without a drain, the buffer must hold everything, and with one, two pieces.
  Archive(std::span<std::byte> buffer, Drain drain) : buffer_(buffer), drain_(std::move(drain)) {}
  explicit Archive(std::span<const std::byte> saved) : saved_(saved), restoring_(true) {}

  [[nodiscard]] bool restoring() const { return restoring_; }
  // Bytes saved so far.
  [[nodiscard]] std::uint64_t position() const { return position_; }
  // Bytes still to restore.
  [[nodiscard]] std::size_t left() const { return saved_.size(); }

  // Flags, texts, plain values without flags or padding, and lists and optionals of plain values.
  template <class... Values>
  void operator()(Values&... values) {
    (keep(values), ...);
  }

  // Lists of plain values that have their sizes already.
  template <class... Lists>
  void sized(Lists&... lists) {
    ((same(lists.size()), bytes(lists.data(), std::span(lists).size_bytes())), ...);
  }

  // A list of anything. It grows as it is restored, so a false count allocates nothing.
  template <class Value, class Keep>
  void each(std::vector<Value>& list, Keep keep_one) {
    std::size_t count = list.size();
    at_most(count, SIZE_MAX);
    if (restoring_) list.clear();
    for (std::size_t i = 0; i < count; ++i) keep_one(restoring_ ? list.emplace_back() : list[i]);
  }

  // A whole number or an enumerator, in eight bytes on every machine.
  template <class Whole>
  void at_most(Whole& value, std::type_identity_t<Whole> most) {
    auto wide = static_cast<std::uint64_t>(value);
    keep(wide);
    require(wide <= static_cast<std::uint64_t>(most));
    if (restoring_) value = static_cast<Whole>(wide);
  }

  // Whether there is a value, which the caller then keeps.
  template <class Value>
  bool has(std::optional<Value>& value) {
    bool present = value.has_value();
    keep(present);
    if (restoring_) value = present ? std::optional<Value>(Value{}) : std::nullopt;
    return present;
  }

  // Something that is worked out again, and must come out as it did.
  void same(std::uint64_t value);
  // Refuses what is being restored, as bad input.
  void require(bool sound) const;

  void bytes(void* data, std::size_t size);
  // For saving: the next bytes, to be filled by the time Engine::finish returns. Null if they are
  // only counted.
  [[nodiscard]] std::byte* room(std::size_t size);
  // For restoring: the next bytes, which may not be aligned.
  [[nodiscard]] std::span<const std::byte> take(std::size_t size);
  // Hands the drain what is left in the buffer.
  void flush();

 private:
  void keep(bool& flag);
  void keep(std::string& text);

  template <class Value>
    requires std::is_trivially_copyable_v<Value>
  void keep(Value& value) {
    bytes(&value, sizeof(value));
  }

  template <class Value>
  void keep(std::optional<Value>& value) {
    if (has(value)) keep(*value);
  }

  template <class Value>
  void keep(std::vector<Value>& list) {
    static_assert(std::is_trivially_copyable_v<Value>);
    const std::size_t count = length(list.size(), sizeof(Value));
    if (restoring_) list.resize(count);
    bytes(list.data(), count * sizeof(Value));
  }

  std::size_t length(std::size_t count, std::size_t item_bytes);

  std::span<std::byte> buffer_;
  std::size_t used_ = 0;
  std::uint64_t position_ = 0;
  Drain drain_;
  std::span<const std::byte> saved_;
  bool restoring_ = false;
};

}  // namespace billow::backend
