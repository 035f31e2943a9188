-- Starts `tare lsp` for rule files, in Neovim 0.7 and later.
local client

local function attach(event)
  vim.bo[event.buf].commentstring = "# %s"
  local running = client and vim.lsp.get_client_by_id(client)
  if not running then
    local start = vim.lsp.start or vim.lsp.start_client
    client = start({ name = "tare", cmd = { "tare", "lsp" }, root_dir = vim.fn.getcwd() })
  end
  if client then
    vim.lsp.buf_attach_client(event.buf, client)
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
  end
end

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.tare",
  command = "setlocal filetype=tare",
})
vim.api.nvim_create_autocmd("FileType", { pattern = "tare", callback = attach })
