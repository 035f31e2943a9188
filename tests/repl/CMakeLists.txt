tare_pytest(repl)
