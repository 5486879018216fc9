"""Steps on the game's page."""


def begin(page):
    """Leave the instructions."""
    page.keyboard.press("Enter")
    page.locator(".board").wait_for()
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.get_by_role("status").first


def tap_letters(page, symbols):
    for symbol in symbols:
        button(page.locator(".letters"), "space" if symbol == " " else symbol).tap()
