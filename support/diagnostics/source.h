// The text of a rule file, and places in it.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tare {

// All count from 1.
struct LineColumn {
  int line = 1;
  int column = 1;        // in characters, not bytes
  int utf16_column = 1;  // as editors count
};

// Always made by `make`, so that a diagnostic can keep the text that it quotes alive.
class Source : public std::enable_shared_from_this<Source> {
 public:
  // Drops a byte-order mark and turns every line end into "\n".
  static std::shared_ptr<const Source> make(std::string name, std::string_view text);

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  LineColumn locate(uint32_t offset) const;
  // Without its line end.
  std::string_view line(int number) const;

 private:
  struct Milestone {
    uint32_t offset = 0;
    LineColumn place;
  };

  // Stays on its line.
  Milestone advanced(Milestone from, size_t offset) const;

  std::string name_;
  std::string text_;
  std::vector<uint32_t> line_starts_;
  // Places along long lines, so that `locate` never counts far.
  std::vector<Milestone> milestones_;
};

// Bytes [begin, end) of a source that something else keeps alive.
struct Span {
  const Source* source = nullptr;
  uint32_t begin = 0;
  uint32_t end = 0;

  explicit operator bool() const { return source != nullptr; }
  std::string_view text() const;
  // The text with each run of white space as one space, for quoting in a message.
  std::string one_line() const;
  // "units.tare:12"
  std::string place() const;
  Span through(const Span& last) const { return {source, begin, last.end}; }
  bool operator==(const Span&) const = default;
};

}  // namespace tare
