// Completion and formatting: what helps in writing a document.
#include <fmt/format.h>

#include <algorithm>

#include "tools/format/format.h"
#include "tools/lsp/requests.h"

namespace tare::lsp {
namespace {

// The protocol's `CompletionItemKind`.
int completion_kind(assist::SymbolKind kind) {
  using enum assist::SymbolKind;
  enum : uint8_t {
    kFunction = 3,
    kField = 5,
    kVariable = 6,
    kClass = 7,
    kModule = 9,
    kProperty = 10,
    kUnit = 11,
    kKeyword = 14,
    kFile = 17,
    kEnumMember = 20,
    kConstant = 21,
    kStruct = 22
  };
  switch (kind) {
    case Function:
    case Sim:
    case Builtin:
      return kFunction;
    case Column:
    case Header:
      return kField;
    case Type:
      return kClass;
    case Module:
      return kModule;
    case Option:
      return kProperty;
    case Measure:
      return kUnit;
    case Keyword:
      return kKeyword;
    case File:
      return kFile;
    case Choice:
    case Unit:
      return kEnumMember;
    case Param:
      return kConstant;
    case Table:
      return kStruct;
    default:
      return kVariable;
  }
}

std::string_view line_end_in(std::string_view text) {
  const size_t first = text.find_first_of("\r\n");
  if (first == std::string_view::npos || text[first] == '\n') return "\n";
  return text.substr(first, 2) == "\r\n" ? "\r\n" : "\r";
}

// Replaces only the whole lines from the first that differs to the last, so that the cursor and
// the editor's marks stay where they are.
Json edit_between(const Document& document, std::string_view after) {
  const std::string_view before = document.source().text();
  const size_t same = std::ranges::mismatch(before, after).in1 - before.begin();
  const size_t begin = before.substr(0, same).rfind('\n') + 1;
  size_t kept =
      std::mismatch(before.rbegin(), before.rend() - same, after.rbegin(), after.rend() - same)
          .first -
      before.rbegin();
  const size_t line_end = before.find('\n', before.size() - kept);
  kept = line_end == std::string_view::npos ? 0 : before.size() - line_end - 1;

  const std::string_view ending = line_end_in(*document.text);
  std::string text;
  for (const char& c : after.substr(begin, after.size() - kept - begin))
    text += c == '\n' ? ending : std::string_view(&c, 1);
  const Span span{&document.source(), static_cast<uint32_t>(begin),
                  static_cast<uint32_t>(before.size() - kept)};
  return {{"range", range_in(document, span)}, {"newText", text}};
}

}  // namespace

Json completion(const Request& request) {
  const Document& document = request.document;
  const assist::Completions found = document.analysis->complete(document.path, request.offset());
  const Json range = range_in(document, {&document.source(), found.begin, found.end});
  Json items = Json::array();
  for (const assist::Completion& one : found.items) {
    Json item = {{"label", one.label},
                 {"kind", completion_kind(one.kind)},
                 {"sortText", fmt::format("{:06}", items.size())},
                 {"filterText", one.insert},
                 {"textEdit", {{"range", range}, {"newText", one.insert}}}};
    if (!one.detail.empty()) item["detail"] = one.detail;
    if (!one.doc.empty()) {
      item["documentation"] =
          request.editor.markdown ? Json{{"kind", "markdown"}, {"value", one.doc}} : Json(one.doc);
    }
    items.push_back(std::move(item));
  }
  return {{"isIncomplete", false}, {"items", std::move(items)}};
}

Json formatting(const Request& request) {
  const Source& source = request.document.source();
  Diagnostics reasons;
  const auto formatted = format_source(source.shared_from_this(), reasons);
  // An error here would pop up on every save, and the mistake is already underlined.
  if (!formatted) return nullptr;
  const auto after = Source::make(source.name(), *formatted);
  Json edits = Json::array();
  if (after->text() != source.text())
    edits.push_back(edit_between(request.document, after->text()));
  return edits;
}

}  // namespace tare::lsp
