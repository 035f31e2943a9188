tare_pytest(python)
