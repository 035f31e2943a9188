// A designer's text reaches the page only inside the JSON, where it cannot close the element.
#include "tools/page/html.h"

#include <fmt/format.h>

#include <sstream>

#include "support/json/json.h"

namespace tare::page {
namespace {

// Nothing is fetched, and no script can turn text into markup.
constexpr std::string_view kPolicy =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";

std::string joined_files(std::span<const EmbeddedFile> files, std::string_view ending,
                         std::string_view folder = "") {
  std::string text;
  for (const EmbeddedFile& file : files) {
    if (file.path.starts_with(folder) && file.path.ends_with(ending)) text += file.text;
  }
  return text;
}

std::string editor_files(std::string_view ending) {
  return joined_files(editor_library(), ending, "lib/") +
         joined_files(editor_library(), ending, "addon/");
}

// The modules share one scope, so that the build needs no bundler. Each `import` is one line.
std::string joined_modules() {
  constexpr std::string_view kExport = "export ";
  std::string script;
  std::istringstream lines(joined_files(page_assets(), ".js"));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("import ")) continue;
    script.append(line, line.starts_with(kExport) ? kExport.size() : 0).push_back('\n');
  }
  return "\"use strict\";\n" + script + "startPage();\n";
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

std::string data_element(std::string_view id, std::string_view json) {
  return fmt::format(R"(<script id="{}" type="application/json">{}</script>)", id,
                     without_markup(json));
}

}  // namespace

std::string html_around(const JsonText& answer, const WhatIfs& what_ifs, bool live) {
  Record set;
  for (const auto& [knob, value] : what_ifs) set.push_back({knob, value});
  const JsonText start =
      JsonObject().add("live", live).add("set", set).add("answer", answer).written();

  return fmt::format(
      fmt::runtime(joined_files(page_assets(), ".html")),
      fmt::arg("policy", fmt::format("{}{}", kPolicy, live ? "; connect-src 'self'" : "")),
      fmt::arg("styles", (live ? editor_files(".css") : "") + joined_files(page_assets(), ".css")),
      fmt::arg("data",
               data_element("start", start.text()) +
                   (live ? data_element("packed-grammar", editor_grammar().front().text) : "")),
      fmt::arg("library",
               joined_files(chart_library(), ".js") + '\n' + (live ? editor_files(".js") : "")),
      fmt::arg("scripts", joined_modules()));
}

}  // namespace tare::page
