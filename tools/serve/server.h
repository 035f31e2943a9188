// Serves the live page to browsers on this computer.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "tools/page/editing.h"
#include "tools/page/page.h"
#include "tools/serve/page_work.h"

namespace tare::serve {

// Runs until the process is ended. Without `port` it takes the usual one, or else any that is free,
// as it does for 0. Throws `Error` if a what-if cannot be set, or it cannot listen.
// `live` reports its progress to `work`, and reads its files through `editing`. If that may write,
// the address holds a secret.
[[noreturn]] void serve_page(LiveEvaluation& live, PageWork& work, page::Editing& editing,
                             page::WhatIfs what_ifs, std::optional<int> port,
                             const std::function<void(const std::string& address)>& on_listening);

}  // namespace tare::serve
