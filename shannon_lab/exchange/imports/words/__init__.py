"""Importing cloze answers: a row for each answer, counts, or a Qualtrics export."""
