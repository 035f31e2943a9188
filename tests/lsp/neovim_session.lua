-- Edits `main.tare` as a person would, and writes what Neovim showed to `seen.json`.
local seen = {}

local function await(what, look)
  local found
  assert(vim.wait(30000, function()
    found = look()
    return found ~= nil and found ~= false
  end, 20), "gave up waiting for " .. what)
  return found
end

local function diagnostic_with(text)
  return await(text, function()
    for _, found in ipairs(vim.diagnostic.get(0)) do
      if found.message:find(text, 1, true) then
        return found
      end
    end
  end)
end

local function buffer_gains(text)
  await(text, function()
    return table.concat(vim.fn.getline(1, "$"), "\n"):find(text, 1, true)
  end)
end

local function floating_text()
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    if vim.api.nvim_win_get_config(window).relative ~= "" then
      local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
      vim.api.nvim_win_close(window, true)
      return table.concat(lines, "\n")
    end
  end
end

local function work()
  seen.mistake = diagnostic_with("dearst")
  vim.fn.search("dearst")
  vim.ui.select = function(actions, _, choose)
    choose(actions[1])
  end
  vim.lsp.buf.code_action()
  buffer_gains("dearest")
  seen.failure = diagnostic_with("affordable")

  vim.fn.search("dearest")
  seen.hover = await("a value", function()
    vim.lsp.buf.hover()
    local text = await("a hover", floating_text)
    return not text:find("still being worked out") and text
  end)

  -- Neovim's own omnifunc shows its menu only in insert mode, which a script cannot wait in.
  vim.fn.append("$", "let low = min(items.wo)")
  vim.api.nvim_win_set_cursor(0, { 3, #"let low = min(items.wo" })
  local at = vim.lsp.util.make_position_params(0, "utf-16")
  local _, reply = next(vim.lsp.buf_request_sync(0, "textDocument/completion", at, 30000))
  for _, item in ipairs(reply.result.items) do
    if vim.startswith(item.label, "wo") then
      vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
    end
  end
  seen.completed = vim.fn.getline(3)

  vim.fn.search("dearest")
  vim.lsp.buf.rename("top")
  buffer_gains("{top}")

  local format = vim.lsp.buf.format or vim.lsp.buf.formatting
  format()
  buffer_gains("let label = ")
  vim.cmd("wall")
  vim.fn.writefile({ vim.json.encode(seen) }, "seen.json")
end

local worked, problem = pcall(work)
io.stderr:write(tostring(problem))
vim.cmd(worked and "qall!" or "cquit")
