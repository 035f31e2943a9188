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

  -- "x!" stays in insert mode, so a timer types the rest once the word is complete.
  vim.fn.timer_start(20, function(timer)
    if vim.fn.getline("."):find("worth") then
      vim.fn.timer_stop(timer)
      vim.api.nvim_input(")<Esc>")
    end
  end, { ["repeat"] = -1 })
  local keys = "Golet low = min(items.wo<C-x><C-o>"
  vim.fn.feedkeys(vim.api.nvim_replace_termcodes(keys, true, false, true), "tx!")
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
