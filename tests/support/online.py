"""A small online study, and the way through it over HTTP."""

PID = "5f1a9a7be21d4c0012ab34cd"
PROLIFIC = """
[online]
recruiter = "prolific"
completion_code = "C0DE1234"
redirect = "https://app.prolific.com/submissions/complete?cc={code}"
"""
SONA = """
[online]
recruiter = "sona"
redirect = "https://example.org/webstudy_credit.aspx?credit_token=T0KEN&survey_code={id}"
"""
STUDY = """
name = "online"
ask_if_known = false
[consent]
text = "May we keep <b>your</b> guesses?"
[instructions]
lessons = false
keyboard_check = false
[debrief]
text = "It was about entropy."
[[questions]]
key = "native"
prompt = "Is English your first language?"
choices = ["yes", "no"]
[[blocks]]
game = "once"
passages = ["ferry", "bees", "salt", "letter"]
per_subject = 1
symbols = 2
"""


def onward(site, view):
    """Take one step, whatever it is."""
    if not (page := view["page"]):
        return site.respond(view, symbol="e")
    answers = {"button": page["buttons"][0]["value"], "native": "yes"}
    return site("answer", token=view["token"], page=page["key"], answers=answers)


def finish(site, view):
    while not view["done"]:
        view = onward(site, view)
    return view
