// What Tab does at the prompt.
#pragma once

#include <string_view>

#include "tools/command/modules/edit/edit_module.h"
#include "tools/command/repl/session.h"

namespace tare::cli {

// Types as much as all the names that fit have in common, or else lists them within `width`.
edit::Offer complete_at_prompt(Session& session, std::string_view entry, size_t cursor,
                               size_t width);

}  // namespace tare::cli
