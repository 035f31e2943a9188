// Finds the encoding of a text file and makes it read as UTF-8.
#pragma once

#include "runtime/io/delimited/file_bytes.h"
#include "runtime/io/table_spec.h"

namespace tare::io {

enum class Encoding : uint8_t {
  Known,
  // Nothing at the start of the file speaks against UTF-8, or for anything else.
  AssumedUtf8,
};

// A byte-order mark stays, as UTF-8's. Throws `Error` if the file is not text.
Encoding decode(FileBytes& file, const TableSpec& spec);

// For a file that turned out not to be UTF-8; false if it does not look like Windows-1252 either.
bool decode_as_windows_1252(FileBytes& file);

// All of it, decoded and without a byte-order mark.
std::string whole_text(FileBytes& file, const TableSpec& spec);

}  // namespace tare::io
