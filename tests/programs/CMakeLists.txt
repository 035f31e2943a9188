tare_tests(programs tare_session)
