// Lets the tables that lie in one workbook or JSON file have it taken apart only once.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <typeindex>

#include "support/platform/file_bytes.h"

namespace tare::io {

// What formats have made of some files.
class OpenFiles {
 public:
  // Calls `open` unless it has made a `T` of the same bytes, with the same `options`.
  template <class T, class Open>
  std::shared_ptr<T> get(const FileBytes& file, const std::string& options, Open open) {
    Entry& entry = entries_[{file.name(), typeid(T), options}];
    if (!entry.opened || entry.version != file.version()) entry = {file.version(), open()};
    return std::static_pointer_cast<T>(entry.opened);
  }

 private:
  struct Entry {
    FileVersion version;
    std::shared_ptr<void> opened;
  };

  std::map<std::tuple<std::string, std::type_index, std::string>, Entry> entries_;
};

// Keeps a file open only while a table has yet to read it. For one thread at a time.
class SharedFiles {
 public:
  // One more table will read this path or pattern.
  void expect(const std::string& path) { ++paths_[path].tables_left; }

  // For the next of those tables. Null if it has no other to share with.
  std::shared_ptr<OpenFiles> take(const std::string& path);

 private:
  struct Readers {
    size_t tables_left = 0;
    std::shared_ptr<OpenFiles> files;
  };

  std::map<std::string, Readers> paths_;
};

}  // namespace tare::io
