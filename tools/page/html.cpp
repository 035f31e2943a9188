// A designer's text reaches the page only inside the JSON, where it cannot close the element.
#include "tools/page/html.h"

#include <fmt/format.h>

#include "support/json/json.h"

namespace tare::page {
namespace {

// Nothing is fetched, and no script can turn text into markup.
constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

std::string assets_ending(std::string_view ending) {
  std::string text;
  for (const EmbeddedFile& file : page_assets()) {
    if (file.path.ends_with(ending)) text += file.text;
  }
  return text;
}

std::string without_markup(std::string_view json) {
  std::string text;
  for (const char letter : json) {
    if (letter == '<') {
      text += "\\u003c";
    } else {
      text += letter;
    }
  }
  return text;
}

}  // namespace

std::string html_around(const JsonText& answer, const WhatIfs& what_ifs, bool live) {
  Record set;
  for (const auto& [knob, value] : what_ifs) set.push_back({knob, value});
  const JsonText start =
      JsonObject().add("live", live).add("set", set).add("answer", answer).written();

  return fmt::format(
      fmt::runtime(assets_ending(".html")),
      fmt::arg("policy", fmt::format("{}{}", kPolicy, live ? "; connect-src 'self'" : "")),
      fmt::arg("styles", assets_ending(".css")), fmt::arg("start", without_markup(start.text())),
      fmt::arg("library", chart_library().front().text), fmt::arg("scripts", assets_ending(".js")));
}

}  // namespace tare::page
