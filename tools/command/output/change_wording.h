// One value, or one change to a value, in a few words.
#pragma once

#include <string>
#include <utility>

#include "runtime/analysis/diff/diff.h"

namespace tare::cli {

// What fits in a line, from that byte on, with `…` for what is left out.
std::string clipped_value(const std::string& text, size_t from = 0);
// Long texts are cut to where they part.
std::pair<std::string, std::string> clipped_pair(const std::string& before,
                                                 const std::string& after);

// Text is in quotes.
std::string value_words(const Value& value, const Format& format, bool with_measure = true);

// "400 → 440 hp", with as many decimals as it takes to tell the two apart.
std::string change_text(const diff::Subject& subject, const diff::Change& change);
// "+10%"; for a percent, whose share of itself would mislead, "+5 points".
std::string size_words(const diff::Subject& subject, const diff::Change& change);
// "12.5%"
std::string share_text(double share);

}  // namespace tare::cli
