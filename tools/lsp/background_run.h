// Evaluates one version of the rules on a thread of its own. Nothing here waits for that thread.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "compiler/model/model.h"
#include "support/platform/file_access.h"
#include "tools/lsp/findings.h"

namespace tare::lsp {

class BackgroundRun {
 public:
  BackgroundRun(std::shared_ptr<const Model> model, FileAccess allowed);
  BackgroundRun(const BackgroundRun&) = delete;
  BackgroundRun& operator=(const BackgroundRun&) = delete;
  ~BackgroundRun() { cancel(); }

  // From then on it has no results.
  void cancel();
  bool is_cancelled() const;
  bool is_finished() const;
  bool data_has_changed() const;

  // Failing checks, data errors and faults, once they are known. Their spans live as long as this.
  std::optional<Findings> findings() const;
  // Markdown about "NAME" or "TABLE.COLUMN", if it is known yet.
  std::optional<std::string> value(const std::string& name) const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace tare::lsp
