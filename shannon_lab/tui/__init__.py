"""The terminal face."""

import os

# Before Textual is imported: under the kitty keyboard protocol, accents and IME input arrive as junk.
os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
