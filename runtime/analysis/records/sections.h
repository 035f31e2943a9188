// Any result as plain tables of text, for a front end that has no layout of its own for it.
#pragma once

#include <string>
#include <vector>

#include "support/values/value.h"

namespace tare::records {

struct Section {
  std::string title;  // the fields that lead to it; empty at the top
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;
};

// A record's plain fields make one table, and a list makes another. Empty lists are left out.
std::vector<Section> sections_of(const Record& result);

}  // namespace tare::records
