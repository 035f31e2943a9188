// Standard output for results and standard error for everything else, kept in order.
#pragma once

#include <cstdio>
#include <string_view>

#include "support/diagnostics/diagnostic.h"
#include "tools/command/output/progress.h"
#include "tools/command/output/style.h"

namespace tare::cli {

class Console {
 public:
  Console(std::FILE* out, std::FILE* err) noexcept;

  // Results. Both throw `Error` when the disk is full or nobody is reading any more.
  void print(std::string_view text);
  void flush();
  Style style() const { return out_style_; }

  // Remarks. If these cannot be written there is nowhere to say so.
  void note(std::string_view text) noexcept;
  void report(const Diagnostics& diagnostics);

  // A bar that appears on a terminal once work is slow, until anything else is written.
  void show_progress(std::string_view stage, double fraction);
  void hide_progress() noexcept;

 private:
  void throw_if_failed() const;

  std::FILE* out_;
  std::FILE* err_;
  Style out_style_;
  Style err_style_;
  int write_error_ = 0;
  ProgressLine progress_;
  bool progress_shown_ = false;
};

}  // namespace tare::cli
