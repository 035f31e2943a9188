// Keeps other web sites, which the designer's browser may have open, away from the live page.
#pragma once

#include <map>
#include <string>

#include "tools/serve/modules/http/http_module.h"

namespace tare::serve {

// A refusal, unless the request names this computer and was not made by another site's page.
http::Response screen_request(const http::Request& request);

// They keep the page from being framed, stored or read by another site, and from reaching one.
std::map<std::string, std::string> security_headers();

}  // namespace tare::serve
