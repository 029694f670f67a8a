// The presets. docs/cloth.md says which figures are measured and which are fitted.
#include <array>

#include "billow/cloth.hpp"

namespace billow {
namespace {

// In the order of FabricPreset.
// clang-format off
const std::array<Fabric, 7>& presets() {
  static const std::array<Fabric, 7> table{{
    // density  stretch        shear  bend      thickness friction damping air
    {0.06F,     500,           5,     1e-6F,    0.001F,   0.3F,    0.5F,   1.2F},  // silk
    {0.15F,     {2017, 2035},  60,    1.3e-5F,  0.002F,   0.5F,    0.5F,   1.2F},  // cotton
    {0.187F,    {34, 17},      10,    4e-6F,    0.002F,   0.6F,    1.0F,   1.2F},  // jersey
    {0.235F,    3000,          25,    1.5e-5F,  0.002F,   0.6F,    0.8F,   1.2F},  // wool
    {0.4F,      15'000,        150,   6e-5F,    0.003F,   0.6F,    1.0F,   1.2F},  // denim
    {0.5F,      58'000,        2e4F,  3e-5F,    0.003F,   0.7F,    1.5F,   1.2F},  // leather
    {0.11F,     1500,          50,    2e-6F,    0.001F,   0.3F,    0.3F,   1.2F},  // flag nylon
  }};
  return table;
}
// clang-format on

}  // namespace

Fabric fabric_of(const ClothDef& def) {
  const Fabric& preset = presets().at(static_cast<std::size_t>(def.fabric));
#define OWN_OR_PRESET(type, name, ...) .name = def.name.value_or(preset.name),
  return {BILLOW_FABRIC_PARAMETERS(OWN_OR_PRESET)};
}

}  // namespace billow
