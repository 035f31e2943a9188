// Replaces phrases in the sentences of diagnostics.
#include "runtime/analysis/records/rewording.h"

#include <string>

namespace tare::records {

Diagnostics reworded(Diagnostics diagnostics, std::span<const Rewording> rewordings) {
  const auto reword = [&](std::string& text) {
    for (const auto& [said, meant] : rewordings) {
      for (size_t at = 0; (at = text.find(said, at)) != std::string::npos; at += meant.size())
        text.replace(at, said.size(), meant);
    }
  };
  for (Diagnostic& diagnostic : diagnostics) {
    reword(diagnostic.message);
    reword(diagnostic.data_place);
    reword(diagnostic.help);
    for (std::string& note : diagnostic.notes) reword(note);
  }
  return diagnostics;
}

}  // namespace tare::records
