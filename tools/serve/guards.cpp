// Judges a request by its `Host` and `Origin`.
#include "tools/serve/guards.h"

#include <fmt/format.h>

#include <random>

namespace tare::serve {
namespace {

// Any other name may be one that a site has pointed at this computer. The port is left free, since
// a tunnel may change it.
bool names_this_computer(std::string_view host) {
  const size_t colon = host.find(':');
  const std::string_view name = host.substr(0, colon);
  const std::string_view port = colon == std::string_view::npos ? "" : host.substr(colon + 1);
  return (name == "127.0.0.1" || name == "localhost") &&
         port.find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

http::Response screen_request(const http::Request& request) {
  const std::vector<std::string> hosts = request.header("Host");
  if (hosts.size() != 1 || !names_this_computer(hosts.front())) {
    return {.status = 403, .body = "open this page at the address that `tare serve` printed\n"};
  }
  for (const std::string& origin : request.header("Origin")) {
    if (origin != "http://" + hosts.front()) {
      return {.status = 403, .body = "`tare serve` answers only its own page\n"};
    }
  }
  return {};
}

std::string new_secret() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

// It takes as long wherever the first difference is.
bool has_secret(const http::Request& request, std::string_view secret) {
  const std::vector<std::string> given = request.header("Tare-Secret");
  if (given.size() != 1 || given.front().size() != secret.size()) return false;
  int difference = 0;
  for (size_t at = 0; at < secret.size(); ++at) difference |= given.front()[at] ^ secret[at];
  return difference == 0;
}

std::map<std::string, std::string> security_headers() {
  return {
      {"Cache-Control", "no-store"},
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
       "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"Cross-Origin-Opener-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
  };
}

}  // namespace tare::serve
