// Renders diagnostics, and looks at their places and their text.
#include "tests/fuzz/targets/messages.h"

#include <algorithm>

#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "tests/fuzz/targets/targets.h"

namespace tare::fuzz {
namespace {

void require_inside_source(const Span& span) {
  require(span && span.begin <= span.end && span.end <= span.source->text().size(),
          "a place lies inside its file");
}

bool moves_cursor(unsigned char byte) { return byte < ' ' && byte != '\n' && byte != '\t'; }

}  // namespace

std::string checked_messages(const Diagnostics& diagnostics) {
  std::string messages;
  for (const Diagnostic& diagnostic : diagnostics) {
    for (const Label& label : diagnostic.labels) require_inside_source(label.span);
    if (diagnostic.fix) require_inside_source(diagnostic.fix->span);
    const std::string text = render(diagnostic);
    require(utf8::is_text(text) && std::ranges::none_of(text, moves_cursor),
            "a message is printable UTF-8, unlike\n" + text);
    const std::string place =
        diagnostic.labels.empty() ? diagnostic.data_place : diagnostic.labels.front().span.place();
    messages += (place.empty() ? "" : place + ": ") + diagnostic.message + '\n';
  }
  return messages;
}

}  // namespace tare::fuzz
