// The answer to each request about a document.
#pragma once

#include <set>
#include <string>

#include "tools/lsp/protocol.h"

namespace tare::lsp {

struct Request {
  const Workspace& workspace;
  const EditorAbilities& editor;
  const Document& document;
  const Json& params;
  // What the designer should be shown along with the answer.
  std::set<std::string>& notices;

  uint32_t offset() const { return offset_in(document, params.at("position").get<Position>()); }
};

// In diagnostics.cpp.
Json diagnostics_of(const Workspace& workspace, const EditorAbilities& editor,
                    const Document& document);
Json quick_fixes(const Request& request);

// In reading.cpp.
Json hover(const Request& request);
Json outline(const Request& request);

// In writing.cpp.
Json completion(const Request& request);
Json formatting(const Request& request);

// In names.cpp.
Json definition(const Request& request);
Json references(const Request& request);
Json prepare_rename(const Request& request);
Json rename_everywhere(const Request& request);

}  // namespace tare::lsp
