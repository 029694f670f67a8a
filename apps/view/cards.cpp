#include "cards.hpp"

namespace billow::app {

void begin_card(const char* name, ImVec2 corner, ImGuiWindowFlags flags) {
  constexpr ImGuiWindowFlags card = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove |
                                    ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoNav |
                                    ImGuiWindowFlags_NoFocusOnAppearing;
  const float gap = card_margin * ImGui::GetFontSize();
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(
      {gap + corner.x * (display.x - 2 * gap), gap + corner.y * (display.y - 2 * gap)},
      ImGuiCond_Always, corner);
  ImGui::Begin(name, nullptr, card | flags);
}

}  // namespace billow::app
