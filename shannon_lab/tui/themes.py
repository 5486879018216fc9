"""The light and the dark theme. They take Textual's names, so that TEXTUAL_THEME chooses between them."""

from textual.theme import Theme

DARK = Theme(
    name="textual-dark",
    primary="#7cb7ff",
    secondary="#9aa7b8",
    accent="#ffd166",
    success="#5fd7a7",
    warning="#ffb454",
    error="#ff8a80",
    foreground="#e4e8ee",
    background="#14181f",
    surface="#1b212b",
    panel="#2a3342",
    dark=True,
    variables={"block-cursor-foreground": "#14181f", "button-color-foreground": "#14181f"},
)
LIGHT = Theme(
    name="textual-light",
    primary="#1558b0",
    secondary="#596577",
    accent="#855a00",
    success="#0a6e4a",
    warning="#a04a00",
    error="#b3261e",
    foreground="#1c222b",
    background="#faf8f3",
    surface="#ffffff",
    panel="#e6e1d5",
    dark=False,
    variables={"block-cursor-foreground": "#ffffff", "button-color-foreground": "#ffffff"},
)
DIFFICULTY_STYLES = ("$success", "$foreground", "$warning", "bold $error")
