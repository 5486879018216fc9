"""The terminal face."""

import os

# Textual reads these when it is imported.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")  # Or accents and IME input arrive as junk.
os.environ.setdefault("TEXTUAL_FPS", "500")  # At the usual 60, a repaint may wait 17 ms for its turn.
