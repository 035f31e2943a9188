// Reads, samples and edits the tables of the formats that hold records, such as JSON and XML.
#pragma once

#include "runtime/tables/formats.h"
#include "runtime/tables/tree/document.h"

namespace tare::io {

std::unique_ptr<TableBuilder> read_tree(const FileToRead& from, tree::Syntax syntax);
// The same, with all of the file in memory as a tree.
std::unique_ptr<TableBuilder> read_whole_tree(const FileToRead& from, FileBytes& file,
                                              tree::Syntax syntax);
// A list of plain values is one cell, written as `["a", "b"]`.
std::vector<FoundTable> sample_tree(const DataFile& source, const FileOptions& options,
                                    size_t most_rows, tree::Syntax syntax);

Splices edit_tree(const FileToEdit& from, tree::Syntax syntax);

template <tree::Syntax kSyntax>
constexpr FileFormat tree_format(std::string_view name) {
  return {name, [](const FileToRead& from) { return read_tree(from, kSyntax); },
          [](const DataFile& source, const FileOptions& options, size_t most_rows) {
            return sample_tree(source, options, most_rows, kSyntax);
          },
          [](const FileToEdit& from) { return edit_tree(from, kSyntax); }};
}

}  // namespace tare::io
