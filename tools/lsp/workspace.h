// The open documents and the folders around them. Keeps each analysis and run up to date.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tools/lsp/document.h"
#include "tools/lsp/positions.h"

namespace tare::lsp {

struct Location {
  std::string uri;
  Range range;
};

class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  std::vector<std::string> folders;
  FileAccess allowed;

  void open(const std::string& uri, int64_t version, std::string text);
  // Without a range, replaces the whole text.
  void edit(const std::string& uri, int64_t version, std::optional<Range> range,
            std::string_view text);
  void close(const std::string& uri);
  // A saved file may have gained or lost an `import`.
  void note_save();

  // Null if it is not open.
  const Document* analysed(const std::string& uri);
  // Does what is due, and hands over each document whose findings have changed.
  void advance(const std::function<void(const Document&)>& publish);
  // How long until `advance` should be called again.
  std::chrono::milliseconds patience() const;

  // Those that are open, and those in `folders`.
  std::set<std::string> rule_files() const;
  // Visits an analysis of each file that imports `file`, among `candidates` or near it.
  void for_each_importer(const std::string& file, std::set<std::string> candidates,
                         const std::function<void(const assist::Analysis&)>& visit) const;

  // Nothing for a span in the standard library.
  std::optional<Location> locate(Span span) const;

 private:
  const Document* open_at(const std::string& path) const;
  FileAccess unsaved_text() const;
  std::vector<std::string> neighbours_of(const std::string& path) const;
  void look_at_files();
  void analyse(Document& document);

  std::map<std::string, Document> documents_;
  // Freed once the editor has its answer.
  std::vector<std::unique_ptr<assist::Analysis>> outdated_;
  bool edited_ = false;
  Clock::time_point next_look_;
};

// These two allow for the byte-order mark, which the editor counts and a `Source` has dropped.
uint32_t offset_in(const Document& document, Position position);
Range range_in(const Document& document, Span span);

}  // namespace tare::lsp
