// Finds things that bodies share, for as long as any body holds them.
#pragma once

#include <map>
#include <memory>

namespace billow::world {

// It must outlive all that it has given.
template <class Key, class Thing>
class Registry {
 public:
  // The earliest under this key for which `fits(thing)` is true, or null.
  template <class Fits>
  [[nodiscard]] std::shared_ptr<Thing> find(const Key& key, Fits fits) const {
    for (auto [entry, end] = entries_.equal_range(key); entry != end; ++entry) {
      if (auto thing = entry->second.lock(); fits(*thing)) return thing;
    }
    return nullptr;
  }

  std::shared_ptr<Thing> add(const Key& key, std::unique_ptr<Thing> made) {
    const auto entry = entries_.emplace(key, std::weak_ptr<Thing>());
    std::shared_ptr<Thing> thing(made.release(), [this, entry](Thing* unused) {
      entries_.erase(entry);
      delete unused;
    });
    entry->second = thing;
    return thing;
  }

 private:
  std::multimap<Key, std::weak_ptr<Thing>> entries_;
};

}  // namespace billow::world
