"""Taking subjects through a study: enrolment, visits, limits, rounds, aids and feedback."""
