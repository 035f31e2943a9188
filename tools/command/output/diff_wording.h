// A comparison in words, which the terminal and the patch note each lay out in their own way.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/diff/diff.h"
#include "runtime/analysis/diff/margins.h"
#include "tools/command/output/style.h"

namespace tare::cli {

// All of it is raw text, not yet made safe for anywhere.
struct DiffLine {
  std::string subject;  // "units.hfoo (Footman)"
  std::string part;     // "hp"
  std::string change;   // "400 → 440 hp"
  std::string remarks;  // "+10%, buff"
  std::optional<Tone> tone;
  std::vector<std::string> details;
};

// A line with no subject says what was left out.
using DiffLines = std::vector<DiffLine>;

struct DiffWording {
  DiffLines rules;
  DiffLines inputs;
  DiffLines effects;
  DiffLines flips;
  DiffLines checks;
  DiffLines creep;
  DiffLines large_inputs;
  std::string summary;  // "2 inputs changed, 1 check broken"
};

// `limit` is the most lines for one list, or for one table in it.
DiffWording diff_wording(const diff::Diff& diff, size_t limit);
DiffLines margin_lines(std::span<const diff::Margin> margins);

}  // namespace tare::cli
