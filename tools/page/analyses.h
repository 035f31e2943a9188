// The live page's answers about analyses, as JSON.
#pragma once

#include <string>
#include <string_view>

namespace tare {
class Evaluation;
}

namespace tare::page {

// The registry's description of itself.
std::string analyses_json();

// `evaluation` is its own, with no knob set. Throws `Error`.
std::string analysis_json(Evaluation& evaluation, std::string_view request);

}  // namespace tare::page
