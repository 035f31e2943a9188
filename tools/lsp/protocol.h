// The protocol's small parts as JSON, and its way of refusing a request.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "tools/lsp/workspace.h"

namespace tare::lsp {

using Json = nlohmann::json;

enum class ErrorCode : int32_t {
  ParseError = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  InternalError = -32603,
  ServerNotInitialized = -32002,
  RequestFailed = -32803,
};

// Thrown in place of an answer.
struct Refusal {
  ErrorCode code;
  std::string message;
};

// What the editor said that it can show.
struct EditorAbilities {
  bool markdown = false;
  bool nested_outline = false;
  bool related_places = false;
};

void to_json(Json& json, const Position& position);
void to_json(Json& json, const Range& range);
void to_json(Json& json, const Location& location);
void from_json(const Json& json, Position& position);
void from_json(const Json& json, Range& range);

// Discarded if it is not JSON. What is not a character is read as U+FFFD, since losing an edit
// would put every later one in the wrong place.
Json parse_message(const std::string& body);

std::string document_uri(const Json& params);

}  // namespace tare::lsp
