tare_pytest(trust)
