// What the module that unpacks zip archives offers. It is loaded only when a workbook is read.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace tare::io {

enum class Unzipped : uint8_t { Whole, InPart, NoSuchPart, Encrypted, Damaged };

// Replaces `piece` with the part's next bytes, which are no more than it had.
using PartReader = std::function<Unzipped(std::string& piece)>;
// The part's name may be in any letter case, and have either kind of slash.
using PartUnzipper = std::function<PartReader(const std::string& part)>;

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
