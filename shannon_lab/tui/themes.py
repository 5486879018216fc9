"""The light and the dark theme. They take Textual's names, so that TEXTUAL_THEME chooses between them."""

from textual.theme import Theme

# The greys are nearly neutral, or a terminal with 256 colours turns them teal.
DARK = Theme(
    name="textual-dark",
    primary="#7cb7ff",
    secondary="#9fa5ae",
    accent="#ffd166",
    success="#5fd7a7",
    warning="#ffb454",
    error="#ff8a80",
    foreground="#e6e7e9",
    background="#17181b",
    surface="#1f2125",
    panel="#30333a",
    dark=True,
    variables={"block-cursor-foreground": "#17181b", "button-color-foreground": "#17181b"},
)
LIGHT = Theme(
    name="textual-light",
    primary="#1558b0",
    secondary="#5d636c",
    accent="#855a00",
    success="#0a6e4a",
    warning="#a04a00",
    error="#b3261e",
    foreground="#1f2125",
    background="#f9f9f8",
    surface="#ffffff",
    panel="#e4e3df",
    dark=False,
    variables={"block-cursor-foreground": "#ffffff", "button-color-foreground": "#ffffff"},
)
DIFFICULTY_STYLES = ("$success", "$foreground", "$warning", "bold $error")
