// Gathers tokens into lines, with the comments and blank lines that were typed between them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/format/spacing.h"

namespace tare::format {

// Whether a token starts a line.
enum class Break : uint8_t { AsTyped, Always, OnlyAfterComment };

class Lines {
 public:
  explicit Lines(std::string_view source) : source_(source) {}

  // Adds `text` for the source from `first` through `last`, at `depth` if it starts a line.
  void add(OwnedToken first, const parser::Token& last, std::string_view text, int depth,
           Break wanted);
  // Of the line being written.
  int depth() const { return lines_.empty() ? 0 : lines_.back().depth; }
  std::string finish() &&;

 private:
  struct Line {
    int depth = 0;
    bool after_blank = false;
    std::string code;
    std::string_view comment;
  };

  // Takes the comments from what lies between two tokens. True if it ends in a blank line.
  bool take_comments(std::string_view gap, int depth);
  void start_line(Line line);

  std::string_view source_;
  uint32_t taken_ = 0;
  OwnedToken previous_;
  bool just_opened_ = true;
  std::vector<Line> lines_;
};

}  // namespace tare::format
