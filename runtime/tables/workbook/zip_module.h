// What the module that unpacks zip archives offers. It is loaded only when a workbook is read.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace tare::io {

enum class Unzipped : uint8_t { Whole, NoSuchPart, Encrypted, Damaged };

using PieceSink = std::function<void(std::string_view piece)>;
// Gives `sink` the part's bytes, a piece at a time. Its name may be in any letter case, and have
// either kind of slash.
using PartUnzipper = std::function<Unzipped(const std::string& part, const PieceSink& sink)>;

// The bytes of each part, by its name.
using NewParts = std::map<std::string, std::string>;

}  // namespace tare::io

// Leaves `unzip` empty if the archive is damaged. The bytes must outlive it.
extern "C" [[gnu::visibility("default")]] void tare_open_zip(std::string_view archive,
                                                             tare::io::PartUnzipper& unzip);

// The archive with other bytes in some of its parts; the rest are copied as they are packed. Leaves
// `changed` empty if that fails.
extern "C" [[gnu::visibility("default")]] void tare_change_zip(std::string_view archive,
                                                               const tare::io::NewParts& parts,
                                                               std::string& changed);
