// Reads the body of a live page's request.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "runtime/analysis/overview/state.h"
#include "tools/page/page.h"

namespace tare::page {

struct Request {
  WhatIfs what_ifs;
  overview::Views views;
  std::string name;
  std::string options;  // of an analysis, as JSON
  int64_t version = -1;
  int64_t since = -1;
};

// Throws `Error` if it is not what the page sends.
Request read_request(std::string_view body);

}  // namespace tare::page
