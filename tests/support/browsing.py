"""Steps on the game's page."""

import time

from playwright.sync_api import expect


def begin(page):
    """Leave the instructions."""
    expect(page.locator("form button")).to_be_enabled()
    page.keyboard.press("Enter")
    page.locator(".board").wait_for()
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def double_press(control):
    """Click, and click the same spot again 0.1 s later, whatever is there by then."""
    expect(control).to_be_enabled()
    control.scroll_into_view_if_needed()
    box, began = control.bounding_box(), time.time()
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2, "button": "left"}
    devtools = control.page.context.new_cdp_session(control.page)
    for count in (1, 2):
        # Each event carries its own time, as a real mouse's does, so a busy machine cannot pull the pair apart.
        for kind in ("mousePressed", "mouseReleased"):
            event = {"type": kind, "clickCount": count, "timestamp": began + (count - 1) / 10}
            devtools.send("Input.dispatchMouseEvent", spot | event)
        time.sleep(0.1)


def status(page):
    return page.get_by_role("status").first


def tap_letters(page, symbols):
    for symbol in symbols:
        button(page.locator(".letters"), "space" if symbol == " " else symbol).tap()


def poll_often(page):
    """Reload the page so that it asks after the round several times a second."""

    def hurried(route):
        script = route.fetch()
        route.fulfill(response=script, body=script.text().replace("POLL_MS = 5000", "POLL_MS = 300"))

    page.route("**/play.js", hurried)
    page.reload()
    page.locator("h1").wait_for()
    return page
