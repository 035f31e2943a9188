// Lays a rule file out, and makes sure that it still says the same.
#include "tools/format/format.h"

#include <fmt/format.h>

#include <utility>

#include "support/diagnostics/limits.h"
#include "support/text/wording.h"
#include "tools/format/layout.h"
#include "tools/format/reading.h"

namespace tare {

std::optional<std::string> format_source(const std::shared_ptr<const Source>& source,
                                         Diagnostics& diagnostics) {
  const std::optional<format::Reading> before = format::read(source, diagnostics);
  if (!before) return std::nullopt;
  std::string text = format::lay_out(*before);
  if (text == source->text()) return text;

  Diagnostic refusal = error(fmt::format("cannot format `{}`", printable(source->name())));
  if (text.size() > limits::kSourceBytes) {
    refusal.message +=
        fmt::format(": it would grow past the limit of {} MB", limits::kSourceBytes >> 20);
    refusal.suggest("keep data in a table file and read it with `table ... from`");
  } else {
    Diagnostics unwanted;
    const auto after = format::read(Source::make(source->name(), text), unwanted);
    if (after && format::say_the_same(*before, *after)) return text;
    refusal.message += " without changing what it says";
    refusal.note("this is a fault in Tare, not in the file, which is left as it was");
  }
  diagnostics.push_back(std::move(refusal));
  return std::nullopt;
}

std::optional<std::string> format_file(std::string name, std::string_view bytes,
                                       Diagnostics& diagnostics) {
  const auto text = format_source(Source::make(std::move(name), bytes), diagnostics);
  if (!text) return std::nullopt;
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  const bool windows = bytes.substr(0, bytes.find('\n') + 1).ends_with("\r\n");
  std::string file(bytes.starts_with(kMark) ? kMark : "");
  for (const char c : *text) {
    if (c == '\n' && windows) file += '\r';
    file += c;
  }
  return file;
}

}  // namespace tare
