tare_pytest(watch)
