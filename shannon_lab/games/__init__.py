"""The rules of play. No I/O: clocks and seeds are passed in."""
