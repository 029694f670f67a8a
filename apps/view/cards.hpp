// The boxes that the panel, the readout and the notice are shown in.
#pragma once

#include <imgui.h>

namespace billow::app {

inline constexpr float card_margin = 0.85F;  // in heights of the font

// Starts a card in a corner of the window: (0, 0) is the top left and (1, 1) the bottom right.
void begin_card(const char* name, ImVec2 corner, ImGuiWindowFlags flags = 0);

}  // namespace billow::app
