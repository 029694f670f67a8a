// One table of a draft, understood through its kind's parameters.
#pragma once

#include <filesystem>
#include <span>

#include "billow/io/scene.hpp"
#include "draft.hpp"
#include "scene_files.hpp"

namespace billow::io {

// `shared` are the scene's defaults for the body's keys. Rules between keys wait for validate().
SceneBody read_body(const DraftBody& given, std::span<const Entry> shared,
                    const std::filesystem::path& folder, SceneFiles& files);

// The whole draft, with its overrides in place. Paths start in `folder`.
Scene read_scene(Draft draft, const std::filesystem::path& folder, SceneFiles& files);

// An Error about one of the body's keys, with its place and with the key as it was written. A key
// that was left at its default is blamed on the table's header.
Error located(const SceneBody& body, const Error& error);

}  // namespace billow::io
