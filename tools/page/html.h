// The HTML around a page's first answer, with every style and script inside it.
#pragma once

#include <span>
#include <string>

#include "support/json/json.h"
#include "support/platform/embedded_file.h"
#include "tools/page/page.h"

namespace tare {

// Made by the build, from `assets/`, the system's Chart.js and CodeMirror, and the editors'
// grammar.
std::span<const EmbeddedFile> page_assets();
std::span<const EmbeddedFile> chart_library();
std::span<const EmbeddedFile> editor_library();
std::span<const EmbeddedFile> editor_grammar();

namespace page {

// `answer` is as `LivePage::state` gives it.
std::string html_around(const JsonText& answer, const WhatIfs& what_ifs, bool live);

}  // namespace page
}  // namespace tare
