// What the module that unpacks zip archives offers. It is loaded only when a workbook is read.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace tare::io {

enum class Unzipped : uint8_t { Whole, NoSuchPart, Encrypted, Damaged };

using PieceSink = std::function<void(std::string_view piece)>;

}  // namespace tare::io

// Gives `sink` the part's bytes, a piece at a time. Its name may be in any letter case.
extern "C" [[gnu::visibility("default")]] tare::io::Unzipped tare_unzip(
    std::string_view archive, const std::string& part, const tare::io::PieceSink& sink);
