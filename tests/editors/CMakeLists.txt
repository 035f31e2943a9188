tare_pytest(editors)
