// The language server: talks to one editor over standard input and output.
#pragma once

namespace tare::lsp {

// Ends the process when the editor is done, without waiting for an evaluation: with status 0 after
// a `shutdown`, and otherwise 1.
[[noreturn]] void serve_editor();

}  // namespace tare::lsp
