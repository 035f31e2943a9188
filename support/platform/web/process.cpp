// Has the host run programs. Signals are the host's too, so there is nothing to set up for them.
#include "support/platform/process.h"

#include "support/platform/web/host.h"

namespace tare {

// NOLINTNEXTLINE(performance-unnecessary-value-param)
ProgramResult run_program(std::vector<std::string> words, const std::filesystem::path& output,
                          std::span<const std::string_view> withheld) {
  using web::Object;
  const std::vector<std::string> names(withheld.begin(), withheld.end());
  const auto ended =
      web::host().call<Object>("run", Object::array(words), output.string(), Object::array(names));
  if (ended.isUndefined())
    return {.failure = std::make_error_code(std::errc::no_such_file_or_directory)};
  return {.succeeded = ended["succeeded"].as<bool>(), .errors = ended["errors"].as<std::string>()};
}

void survive_failed_writes() {}

void on_stop_request(bool (* /*tidy*/)(bool is_ctrl_c)) {}

}  // namespace tare
