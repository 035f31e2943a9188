tare_pytest(lsp)
