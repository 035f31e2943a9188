// Reads the body of a live page's request.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/analysis/overview/state.h"
#include "support/diagnostics/diagnostic.h"
#include "tools/page/page.h"

namespace tare::page {

struct Request {
  WhatIfs what_ifs;
  overview::Views views;
  std::string name;
  std::string options;  // of an analysis, as JSON
  std::string text;     // of a rule file
  std::string base;
  int64_t offset = -1;
  int64_t version = -1;
  int64_t since = -1;
};

// Throws `Error` if it is not what the page sends.
Request read_request(std::string_view body);

// The answer to one that could not be worked out.
std::string problem_json(const Error& problem);

}  // namespace tare::page
