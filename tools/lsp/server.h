// The language server: talks to one editor over standard input and output.
#pragma once

#include "support/platform/file_access.h"

namespace tare::lsp {

// Ends the process when the editor is done, without waiting for an evaluation: with status 0 after
// a `shutdown`, and otherwise 1. `allowed` may refuse the files that rules name.
[[noreturn]] void serve_editor(FileAccess allowed);

}  // namespace tare::lsp
