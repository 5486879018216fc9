"""Writing study files, and walking a subject through one."""

from shannon_lab.runtime.entry import join
from shannon_lab.runtime.study_file import load_study
from shannon_lab.studies.pages import Page

CONSENT = '[consent]\ntext = "Will you?"\n'
BLOCK = '[[blocks]]\npassages = ["ferry"]\nsymbols = 3\n'


def study(db, *parts, name="trial"):
    path = db.path.parent / "study.toml"
    path.write_text("\n".join([f'name = "{name}"', *parts]), "utf-8")
    return load_study(db, path)


def consenting(db, design, entrant=None):
    visit = join(db, design, entrant)
    if not visit.stored:
        visit.answer("consent", {"button": "agree"})
    return visit


def to_game(visit, until=None):
    """Answer pages up to the next game, or up to the page `until`. Returns their keys."""
    keys = []
    while isinstance(page := visit.step, Page) and page.key != until:
        visit.answer(page.key, visit.procedure.attentive_answers(page))
        keys.append(page.key)
    return keys


def truth(visit):
    game = visit.step.state
    return game.task.folded.units[game.position]


def wrong(visit):
    game = visit.step.state
    return next(s for s in game.task.rules.alphabet.symbols if s not in (*game.misses, truth(visit)))


def hit(visit, **options):
    game = visit.step.state.task.rules.game
    return visit.respond(visit.seq, game.move_on(truth(visit), 0.5 if game.has_capital else None), **options)


def finish(visit, until=None):
    """Go to the end, or to the page `until`. Returns each page's key and each game's passage."""
    way = to_game(visit, until)
    while (session := visit.step) is not None and not isinstance(session, Page):
        while visit.step is session:
            hit(visit)
        way += [session.record.task.passage.name, *to_game(visit, until)]
    return way
