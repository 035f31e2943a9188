tare_pytest(serve)
