// Converts with the host's `TextDecoder`.
#include "support/platform/transcode.h"

#include "support/platform/web/host.h"

namespace tare::io {

std::optional<std::string> transcode_to_utf8(std::string_view bytes, const std::string& name) {
  const auto text = web::host().call<web::Object>("transcode", web::bytes_of(bytes), name);
  if (text.isUndefined()) return {};
  return text.as<std::string>();
}

}  // namespace tare::io
