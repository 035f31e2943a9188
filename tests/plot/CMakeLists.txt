tare_tests(plot tare_plot)
