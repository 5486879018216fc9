import math
import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import shannon_lab as lab
from shannon_lab import Alphabet, LabError, alphabet_for, fold, fold_text
from shannon_lab.text.format_1 import format_1_alphabet
from shannon_lab.text.passages import read_passage
from tests.support.commands import ROOT
from tests.support.studies import consenting, finish, study

CASES = ROOT / "tests/fixtures/cases"
WELSH = "symbols:a=â,b,c,ch,d,dd,e,f,ff,g,ng,h,i,j,l,ll,m,n,o,p,ph,r,rh,s,t,th,u,w,y,_"


def case(name):
    return (CASES / f"{name}.txt").read_text("utf-8")


def units(language, text, choice=None):
    return "|".join(fold(text, alphabet_for(language, choice, text=text)).units)


@pytest.mark.parametrize(
    ("language", "choice", "printed", "symbols"),
    [
        ("yo", None, "Ọkọ ọkọ̀ ọkọ́", "ọ|k|ọ| |ọ|k|ọ̀| |ọ|k|ọ́"),
        ("yor", None, "Ẹ̀kọ́", "ẹ̀|k|ọ́"),
        ("ig", None, "ọ́kụ̀ ákwà àkwá", "ọ́|k|ụ̀| |á|k|w|à| |à|k|w|á"),
        ("haw", None, "‘O ko'u maʼi, ‘ai’", "ʻ|o| |k|o|ʻ|u| |m|a|ʻ|i| |ʻ|a|i"),
        ("uz", None, "O'g‘il ma’no", "o|ʻ|g|ʻ|i|l| |m|a|ʼ|n|o"),
        ("he", None, "צה״ל צה\"ל ג׳ז ג'ז", "צ|ה|ל| |צ|ה|ל| |ג|ז| |ג|ז"),
        ("fa", None, "مي\u200cروم\u200c كــه", "م|ی|\u200c|ر|و|م| |ک|ه"),
        ("el", None, "ΣΑΣ, σας", "σ|α|ς| |σ|α|ς"),
        ("az", None, "IŞIQ İl", "ı|ş|ı|q| |i|l"),
        ("ro", None, "Şi ţară", "ș|i| |ț|a|r|ă"),
        ("pl", None, "Żółć, café", "ż|ó|ł|ć| |c|a|f|e"),
        ("hi", None, "हिंदी ज़रूर", "हिं|दी| |ज़|रू|र"),
        ("hi", "letters", "हिंदी", "ह|ि|ं|द|ी"),
        ("th", None, "ที่นี่", "ที่|นี่"),
        ("ko", None, "읽다", "읽|다"),
        ("ko", "jamo", "읽다", "ㅇ|ㅣ|ㄹ|ㄱ|ㄷ|ㅏ"),
        ("qaa", None, "Ŋɔ́ ɛ̃ ka'a", "ŋ|ɔ́| |ɛ̃| |k|a|ʼ|a"),
        ("en", "derived", "Café да", "c|a|f|é| |д|а"),
        ("cy", WELSH, "Llinos a'i chwaer", "ll|i|n|o|s| |a|i| |ch|w|a|e|r"),
        ("mi", "symbols:a,n,ng,_", "nga gan", "ng|a| |a|n"),
        ("qaa", "symbols:a ŋ=ng ngw kʼ =- _", "Ngwa-NGA k’a", "ngw|a|ŋ|a| |kʼ|a"),
        ("qaa", "symbols:a,b,◌́,◌̀", "ábà", "a|́|b|a|̀"),
        ("en", "symbols:ab,._", "a, b.", "a|,| |b|."),
        ("en", "symbols:0,1", "0,1,1", "0|1|1"),
    ],
)
def test_each_language_is_folded_to_its_own_letters(language, choice, printed, symbols):
    assert units(language, printed, choice) == symbols


@pytest.mark.parametrize(
    ("language", "choice", "typed", "symbol"),
    [("haw", None, "'", "ʻ"), ("ro", None, "Ş", "ș"), ("el", None, "ς", "ς"), ("el", None, "Σ", "σ"),
     ("cy", WELSH, "Ch", "ch"), ("bn", None, "\u09dc", "ড়"), ("qaa", "symbols:a,kʼ,_", "k'", "kʼ")],
)  # fmt: skip
def test_a_symbol_may_be_typed_in_any_of_its_spellings(language, choice, typed, symbol):
    assert alphabet_for(language, choice).symbol_for_key(typed) == symbol


@pytest.mark.parametrize(
    ("language", "choice", "one", "other"),
    [
        ("zh", None, "天下大势", "龘靐齉爩分久必合"),
        ("zh", "derived", "天下大势", "分久必合"),
        ("ja", None, "こんにちは", "鬱の字"),
        ("ko", None, "한국어", "똠얌꿍"),
        ("hi", None, "कमल", "हिंदी ज़रूर"),
        ("cs", None, "ano", "Příliš žluťoučký kůň"),
        ("en", "derived", "cab", "quartz"),
        ("qaa", None, "aba", "zuzu k'a"),
        ("qaa", None, "ŋa", "ɔ́ɛ̃"),
    ],
)
def test_the_alphabet_does_not_tell_what_is_to_come(language, choice, one, other):
    assert alphabet_for(language, choice, text=one) == alphabet_for(language, choice, text=other)


def test_passing_on_random_characters_costs_no_less_than_their_entropy(db):
    rng = random.Random(1)
    text = "".join(chr(0x4E00 + rng.randrange(3000)) for _ in range(200))
    design = lab.free_play(db, game="gamble", passage=lab.Passage("random", text, "zh"), start=0, symbols=200)
    visit = lab.join(db, design, "ann")
    for _ in range(200):
        visit.respond(visit.seq, lab.PASS)
    [condition] = lab.analyze(db, models=[], quick=True, keep_excluded=True).conditions
    assert condition.estimates["average_subject"].bits > math.log2(3000)


@pytest.mark.parametrize(
    ("language", "one", "other", "gap"),
    [("ro", "ro-commas", "ro-cedillas", 0), ("haw", "haw-02bc", "haw-curly", 0),
     ("zh", "zh-simplified", "zh-traditional", 0.2)],
)  # fmt: skip
def test_variant_spellings_are_scored_alike(language, one, other, gap):
    bits = [lab.score_text("mix", lab.Corpus(case(name), language)).bits for name in (one, other)]
    assert bits[1] == pytest.approx(bits[0], abs=gap)


ALPHABETS = [alphabet_for("yo"), alphabet_for("haw"), alphabet_for("qaa", "symbols:a,ŋ=ng,n,nk,kʼ,h=ch,_")]


@given(st.text("aoọnNgkchʼ'‘ ,1\u0300\u0301", max_size=30), st.sampled_from(ALPHABETS), st.data())
def test_any_text_folds_to_whole_symbols_with_a_way_back(text, alphabet, data):
    folded = fold(text, alphabet)
    assert [alphabet.symbols[number] for number in alphabet.encode(folded.text)] == list(folded.units)
    assert "  " not in folded.text
    assert folded.text == fold_text(unicodedata.normalize("NFD", text), alphabet)
    assert folded.text == alphabet.unpack(fold_text(text, alphabet.packed))
    assert len(fold_text(text, alphabet.packed)) == len(folded)
    assert sorted(folded.origin) == list(folded.origin)
    cut = data.draw(st.integers(0, len(folded)))
    assert len(fold(folded.printed_before(0, cut), alphabet)) <= cut
    assert Alphabet.from_json(alphabet.to_json()) == alphabet


def test_an_alphabet_of_format_1_keeps_its_json_and_its_folding():
    english = '{"name": "en", "language": "en", "symbols": "abcdefghijklmnopqrstuvwxyz ", "replace": []}'
    assert alphabet_for("en").to_json() == english
    assert alphabet_for("en", "symbols:acgt_") == format_1_alphabet("en", "symbols:acgt_", "")
    old = "ọkọ̀ ΤΗΣ צה״ל ʼai"
    assert fold_text(old, format_1_alphabet("qaa", None, old)) == "ọkọ τησ צה ל ai"


@pytest.mark.parametrize(
    ("written", "cause"),
    [("a,b=,c", "lacks a spelling"), ("a=x,b=x,c", "spells both"), ("a=b,b,c", "also a spelling"),
     ("a,,", "two or more"), ("a,b,abcdefghijklmnop", "is no letter")],
)  # fmt: skip
def test_a_faulty_orthography_is_refused(written, cause):
    with pytest.raises(LabError, match=cause):
        alphabet_for("qaa", f"symbols:{written}")


@pytest.mark.parametrize(("game", "more"), [("guess", ()), ("gamble", ("--reverse",)), ("spread", ())])
def test_letters_of_several_characters_are_played_analysed_and_exchanged(cli, game, more):
    cli("passages", "add", CASES / "cy.txt", "--language", "cy", "--alphabet", WELSH)
    cli("simulate", "--passage", "cy", "--game", game, "--start", 40, "--symbols", 30, "--subjects", 3, *more)
    [played] = cli.json("analyze", "--model", "ppm")["conditions"]
    cli("export", "out")
    tables = [f"out/data/table-{name}_data.csv" for name in ("responses", "passages")]
    cli("import", tables[0], "--passages", tables[1], "--db", "new.db")
    [imported] = cli.json("analyze", "--model", "ppm", "--db", "new.db")["conditions"]
    assert (played["symbols"], played["alphabet_size"]) == (90, 30)
    assert imported["estimates"]["committee"] == played["estimates"]["committee"]


@pytest.mark.parametrize("reverse", [False, True])
def test_a_model_treats_a_long_letter_as_any_other(tmp_path, reverse):
    rng = random.Random(2)
    letters = rng.choices(["a", "h", "ch", " "], k=600)
    long = lab.Corpus("".join(letters), "qaa", "symbols:a,h,ch,_")
    short = lab.Corpus("".join(letters).replace("ch", "x"), "qaa", "symbols:ahx_")
    scores = []
    for corpus in (long, short):
        lab.save_model(lab.train_model(corpus, "ngram", 2, reverse=reverse), tmp_path / "m")
        scores.append([lab.score_text(m, corpus, reverse=reverse).bits for m in ("ppm", tmp_path / "m")])
    assert scores[0] == pytest.approx(scores[1])
    assert lab.letter_statistics(long).symbols == lab.letter_statistics(short).symbols
    assert set(lab.generate_text(lab.train_model(long, "ngram", 1), 50, seed=1)) == set("ach ")


def test_a_study_reads_its_alphabet_from_a_file_and_is_frozen_with_it(db):
    letters = db.path.parent / "letters.txt"
    letters.write_text(
        "# Welsh\n" + WELSH.removeprefix("symbols:").replace(",", "\n").replace("=", " = "), "utf-8"
    )
    parts = (
        'language = "cy"',
        'alphabet = "letters.txt"',
        "[instructions]\nkeyboard_check = true",
        f"[[blocks]]\npassages = ['{CASES / 'cy.txt'}']",
    )
    first = study(db, *parts)
    assert first.conditions[0].alphabet == alphabet_for("cy", WELSH)
    assert "cy" in finish(consenting(db, first))
    letters.write_text(WELSH.removeprefix("symbols:") + ",k", "utf-8")
    assert study(db, *parts).hash != first.hash


def test_what_folding_changes_is_reported_and_a_large_loss_is_refused(cli, tmp_path):
    (tmp_path / "a.txt").write_text(
        "In 1951 Zoë didn't see the café, or the word да. " + case("cy")[:99], "utf-8"
    )
    (tmp_path / "a.toml").write_text('name = "a"\n[[blocks]]\npassages = ["a.txt"]\nsymbols = 5')
    for said in (cli("passages", "add", "a.txt"), cli("study", "check", "a.toml")):
        assert "2 letters outside the alphabet, lost: д (1), а (1)" in said
        assert "4 digits and signs, lost: 1 (2), 9 (1), 5 (1)" in said
        assert "3 accents removed: ë→e (1), é→e (1), ŷ→y (1)" in said
    for command in (("passages", "add"), ("simulate", "--passage")):
        assert "would lose or change 23% of its letters" in cli.refusal(*command, CASES / "vi.txt")
    assert "Added vi" in cli("passages", "add", CASES / "vi.txt", "--alphabet", "en")
    assert "symbols:a,b,c,d,e,f,g,h," in cli("passages", "add", CASES / "cy.txt", "--language", "qaa")


@pytest.mark.parametrize(
    ("language", "saved", "text"),
    [
        ("zh", case("zh-wrapped"), "今天早上我们一起去学校看望老师，下午再回家吃饭。"),
        (
            "zh",
            "第一回\n话说天下大势分久必合\n合久必分周末七国分争\n并入于秦",
            "第一回\n话说天下大势分久必合合久必分周末七国分争并入于秦",
        ),
        (
            "en",
            case("hyphen-eol"),
            "The keeper was waiting for the afternoon boat, and nobody remembered why.",
        ),
        (
            "zh",
            "  天下大势分久必合合久必分周末七国\n\n  分争并入于秦及秦灭之后楚汉分争。",
            "天下大势分久必合合久必分周末七国分争并入于秦及秦灭之后楚汉分争。",
        ),
        ("en", case("shy-eol"), "The keeper was waiting for the boat."),
        (
            "en",
            "A red-\nhaired Anglo-\nSaxon --\nand so-\n\non",
            "A red-haired Anglo-Saxon --\nand so-\n\non",
        ),
        ("qaa", "Kata-kata dan kata-\nkata ma-\nkan", "Kata-kata dan kata-kata makan"),
    ],
    ids=range(7),
)
def test_line_ends_do_not_break_words(tmp_path, language, saved, text):
    (tmp_path / "a.txt").write_text(saved, "utf-8")
    assert read_passage(tmp_path / "a.txt", language)[0].text == text
    assert lab.read_corpus(tmp_path / "a.txt", language).printed == text


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ('<!DOCTYPE html>\n<html lang="en"><p>Once upon a time.', "HTML"),
        ("<p>Once upon a time.</p>", "HTML"),
        (r"{\rtf1\ansi Once upon a time.}", "RTF"),
        ("%PDF-1.4\n1 0 obj (Once upon a time) Tj", "PDF"),
        ("PK\x03\x04word/document.xml", "office document"),
        ("item;sentence\n1;The cat sat.\n2;A dog ran, fast.\n3;No more.\n", "--items"),
    ],
)
def test_what_is_not_plain_text_is_named(cli, tmp_path, content, kind):
    (tmp_path / "a.txt").write_text(content)
    assert kind in cli.refusal("passages", "add", "a.txt")


def test_words_without_spaces_must_be_marked():
    for language, words in (("zh", "我们 今天 在 学校 学习"), ("th", "ฉัน ชอบ กิน ข้าว ผัด")):
        alphabet = alphabet_for(language)
        for mark in " \u200b":
            assert fold(words.replace(" ", mark), alphabet).words.units == tuple(words.split())
        with pytest.raises(LabError, match="zero-width space"):
            fold(words.replace(" ", ""), alphabet).words  # noqa: B018
