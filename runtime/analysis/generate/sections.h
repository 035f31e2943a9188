// The parts of a generated file.
#pragma once

#include <map>
#include <string>

#include "runtime/analysis/generate/module.h"

namespace tare::generate {

// By the names that the language's `file` knows them by.
using Sections = std::map<std::string, std::string>;

// With a blank line before it.
void add_to(std::string& section, const std::string& more);
// "In gold.", or nothing for a plain number.
std::string measure_note(const Type& type);
// `name` is as the file declares it.
std::string function_text(Module& module, const std::string& name, const std::string& inputs,
                          const std::string& result, const std::string& body, bool is_private);

// routine_text.cpp. Gives the computed columns that lie inside each table's type of row.
std::map<int, std::string> write_routines(Module& module, Sections& sections);
// table_text.cpp
void write_tables(Module& module, const std::map<int, std::string>& columns, Sections& sections);
// row_text.cpp
void write_rows(Module& module, Sections& sections);

}  // namespace tare::generate
