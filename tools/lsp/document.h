// A rule file that is open in the editor, with what is known about its latest text.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/session/live/file_stamps.h"
#include "tools/assist/assist.h"
#include "tools/lsp/background_run.h"
#include "tools/lsp/findings.h"

namespace tare::lsp {

using Clock = std::chrono::steady_clock;

struct Document {
  std::string uri;
  std::string path;      // made up, for one that has never been saved
  std::string identity;  // the same for every path to the file
  int64_t version = 0;
  // Exactly as the editor has it.
  std::shared_ptr<const std::string> text;
  // Rule files nearby that seem to import it, as of its opening or the latest save.
  std::vector<std::string> neighbours;

  // Rooted at this file, or at an importer if it leans on that one's names.
  std::unique_ptr<assist::Analysis> analysis;
  FileStamps rule_files;
  bool needs_analysis = true;

  // Cancelled as soon as its results would be out of date.
  std::unique_ptr<BackgroundRun> run;
  std::optional<Clock::time_point> run_due;
  std::optional<Findings> run_findings;
  bool needs_publishing = false;

  const Source& source() const { return *analysis->source(path); }
  bool has_byte_order_mark() const { return text->starts_with("\xEF\xBB\xBF"); }
};

}  // namespace tare::lsp
