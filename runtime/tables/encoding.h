// Makes a text file read as UTF-8, which it is unless a byte-order mark or `encoding:` says not.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/tables/table_spec.h"
#include "support/platform/file_bytes.h"

namespace tare::io {

// Nothing if there is no such encoding. A byte that means nothing in it gives one that is not
// UTF-8, which is a mistake only in a cell that is read.
std::optional<std::string> to_utf8(std::string_view bytes, std::string_view encoding);

// The one that the bytes start with, if any.
std::string_view byte_order_mark_of(std::string_view start);
// As the system names it: "UTF-8", "UTF-16LE" or "CP1252".
std::string encoding_of(std::string_view start, const FileOptions& options);

// A byte-order mark stays, as UTF-8's. Throws `Error` if the file is not text.
void decode(FileBytes& file, const TableSpec& spec);

// All of it, decoded and without a byte-order mark.
std::string whole_text(FileBytes& file, const TableSpec& spec);

}  // namespace tare::io
