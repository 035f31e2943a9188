tare_pytest(workbooks)
