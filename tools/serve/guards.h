// Keeps other web sites, which the designer's browser may have open, away from the live page.
#pragma once

#include <map>
#include <string>

#include "tools/serve/modules/http/http_module.h"

namespace tare::serve {

// A refusal, unless the request names this computer and was not made by another site's page.
http::Response screen_request(const http::Request& request);

// 128 random bits. Others who use this computer can reach the server, but cannot see them.
std::string new_secret();
bool has_secret(const http::Request& request, std::string_view secret);

// They keep the page from being framed, stored or read by another site, and from reaching one.
std::map<std::string, std::string> security_headers();

}  // namespace tare::serve
