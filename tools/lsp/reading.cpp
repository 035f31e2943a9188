// Hover and the outline: what helps in reading a document.
#include <fmt/format.h>

#include "tools/lsp/requests.h"

namespace tare::lsp {
namespace {

using assist::SymbolKind;

std::string current_value(const Document& document, const assist::Hover& about) {
  const bool is_column = about.kind == SymbolKind::Column;
  if (!is_column && about.kind != SymbolKind::Let && about.kind != SymbolKind::Param &&
      about.kind != SymbolKind::Table)
    return {};
  if (!document.analysis->model()) return "Its value is shown once the rules have no errors.";
  const BackgroundRun* run = document.run_due ? nullptr : document.run.get();
  // Asked first, so that a value that arrives in between is not missed.
  const bool is_finished = run != nullptr && run->is_finished();
  if (run != nullptr) {
    if (auto known = run->value(is_column ? about.table + "." + about.name : about.name))
      return *known;
  }
  return is_finished ? "" : "Its value is still being worked out.";
}

// The protocol's `SymbolKind`.
int outline_kind(SymbolKind kind) {
  enum : uint8_t {
    kModule = 2,
    kField = 8,
    kFunction = 12,
    kVariable = 13,
    kConstant = 14,
    kBoolean = 17,
    kObject = 19,
    kStruct = 23,
    kEvent = 24,
    kTypeParameter = 26
  };
  switch (kind) {
    case SymbolKind::Module:
    case SymbolKind::File:
      return kModule;
    case SymbolKind::Column:
      return kField;
    case SymbolKind::Function:
    case SymbolKind::Sim:
      return kFunction;
    case SymbolKind::Param:
      return kConstant;
    case SymbolKind::Check:
      return kBoolean;
    case SymbolKind::Unit:
      return kObject;
    case SymbolKind::Table:
      return kStruct;
    case SymbolKind::Fit:
    case SymbolKind::Scenario:
    case SymbolKind::Show:
      return kEvent;
    case SymbolKind::Measure:
      return kTypeParameter;
    default:
      return kVariable;
  }
}

void add_outline(const Request& request, const std::vector<assist::OutlineItem>& items,
                 const std::string& container, Json& list) {
  for (const assist::OutlineItem& item : items) {
    Json symbol = {{"name", item.name}, {"kind", outline_kind(item.kind)}};
    const Range range = range_in(request.document, item.span);
    if (request.editor.nested_outline) {
      symbol["detail"] = item.detail;
      symbol["range"] = range;
      symbol["selectionRange"] = range_in(request.document, item.name_span);
      add_outline(request, item.children, item.name, symbol["children"] = Json::array());
      list.push_back(std::move(symbol));
    } else {
      symbol["location"] = Location{request.document.uri, range};
      symbol["containerName"] = container;
      list.push_back(std::move(symbol));
      add_outline(request, item.children, item.name, list);
    }
  }
}

}  // namespace

Json hover(const Request& request) {
  const Document& document = request.document;
  const auto about = document.analysis->hover(document.path, request.offset());
  if (!about) return nullptr;
  const bool markdown = request.editor.markdown;
  std::vector<std::string> parts = {markdown && !about->signature.empty()
                                        ? fmt::format("```tare\n{}\n```", about->signature)
                                        : about->signature,
                                    about->doc, about->measure, current_value(document, *about)};
  std::erase(parts, "");
  return {{"contents",
           {{"kind", markdown ? "markdown" : "plaintext"},
            {"value", fmt::format("{}", fmt::join(parts, "\n\n"))}}},
          {"range", range_in(document, about->span)}};
}

Json outline(const Request& request) {
  Json list = Json::array();
  add_outline(request, request.document.analysis->outline(request.document.path), "", list);
  return list;
}

}  // namespace tare::lsp
