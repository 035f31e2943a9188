// The records that a `path:` picks out of a tree.
#pragma once

#include "runtime/tables/tree/paths.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::io::tree {

class RecordSet {
 public:
  // Throws `Error` if a step of the path could mean two fields.
  RecordSet(const Document& document, const std::string& path,
            std::span<const std::string> blank_texts = {});
  RecordSet(const RecordSet&) = delete;
  RecordSet& operator=(const RecordSet&) = delete;

  const std::vector<const Spot*>& records() const { return records_; }
  // The mistake, if the path leads nowhere.
  std::optional<Diagnostic> dead_end() const;
  // The mistake, if a value on the way is of a shape that the path cannot go into.
  std::optional<Diagnostic> other_shape() const;
  bool has_followed(const Name* name) const { return finder_.has_followed(name); }
  // The file's other tables, as the `path:` options that pick them.
  std::vector<std::string> other_paths(bool with_minor) const;

 private:
  std::string help_with_path() const;

  const Document& document_;
  std::string path_;
  Spot top_;
  PathFinder finder_;
  const Spot* other_shape_ = nullptr;
  bool leads_somewhere_ = false;
  std::vector<const Spot*> records_;
};

// The path that `sheet:` and `path:` make together. Throws `Error` if there is no such sheet.
std::string path_of_records(const Document& document, const FileOptions& options, Span declared);

}  // namespace tare::io::tree
