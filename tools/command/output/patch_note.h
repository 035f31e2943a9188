// A comparison as a draft patch note in Markdown.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "runtime/analysis/diff/diff.h"
#include "runtime/analysis/diff/margins.h"
#include "runtime/analysis/diff/player_changes.h"

namespace tare::cli {

// Each list has at most `limit` lines. An empty `why` leaves a gap for the designer to fill.
std::string patch_note(const diff::Diff& diff, std::span<const diff::Margin> margins,
                       std::string_view why, size_t limit);

// Every change that players are told of, under `why`.
std::string players_note(std::span<const diff::PlayerSection> sections, std::string_view why);

}  // namespace tare::cli
