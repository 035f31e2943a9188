tare_pytest(apply)
