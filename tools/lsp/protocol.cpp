// Reading throws nlohmann's exceptions, which the server answers as invalid params.
#include "tools/lsp/protocol.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "support/text/utf8.h"

namespace tare::lsp {
namespace {

uint32_t count_in(const Json& json, const char* field) {
  const auto number = json.at(field).get<double>();
  return static_cast<uint32_t>(std::clamp<double>(number, 0, std::numeric_limits<int32_t>::max()));
}

// Whether it starts with a `\u` escape among the 1,024 from `first`.
bool starts_with_surrogate(std::string_view text, uint32_t first) {
  uint32_t code = 0;
  if (text.size() >= 6 && text.starts_with("\\u"))
    std::from_chars(text.data() + 2, text.data() + 6, code, 16);
  return code >= first && code < first + 0x400;
}

std::string with_whole_characters(std::string_view text) {
  constexpr uint32_t kHigh = 0xD800;
  constexpr uint32_t kLow = 0xDC00;
  std::string mended;
  while (!text.empty()) {
    const utf8::Character character = utf8::first(text);
    size_t bytes = text.starts_with("\\\\") ? 2 : character.bytes;
    bool is_whole = character.valid();
    if (starts_with_surrogate(text, kHigh) || starts_with_surrogate(text, kLow)) {
      is_whole = starts_with_surrogate(text, kHigh) && starts_with_surrogate(text.substr(6), kLow);
      bytes = is_whole ? 12 : 6;
    }
    mended += is_whole ? text.substr(0, bytes) : "\xEF\xBF\xBD";
    text.remove_prefix(bytes);
  }
  return mended;
}

}  // namespace

void to_json(Json& json, const Position& position) {
  json = {{"line", position.line}, {"character", position.character}};
}

void to_json(Json& json, const Range& range) {
  json = {{"start", range.start}, {"end", range.end}};
}

void to_json(Json& json, const Location& location) {
  json = {{"uri", location.uri}, {"range", location.range}};
}

void from_json(const Json& json, Position& position) {
  position = {count_in(json, "line"), count_in(json, "character")};
}

void from_json(const Json& json, Range& range) {
  range = {json.at("start").get<Position>(), json.at("end").get<Position>()};
}

Json parse_message(const std::string& body) {
  Json message = Json::parse(body, nullptr, false);
  if (message.is_discarded()) return Json::parse(with_whole_characters(body), nullptr, false);
  return message;
}

std::string document_uri(const Json& params) { return params.at("textDocument").at("uri"); }

}  // namespace tare::lsp
