import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shannon_lab.errors import LabError
from shannon_lab.text import folding
from shannon_lab.text.alphabet import Alphabet, alphabet_for, built_in_alphabets
from shannon_lab.text.files import read_text
from shannon_lab.text.folding import check_fit, fold, fold_text

ENGLISH = alphabet_for("en")
alphabets = st.sampled_from(list(built_in_alphabets().values()))
texts = st.text(st.sampled_from("abcIİıßœé\u0301ЙїЁ'’ \n,.-—1$\u00ad\0") | st.characters(), max_size=60)


@pytest.mark.parametrize(
    ("name", "printed", "folded"),
    [
        ("en", "  “Don’t,” said Zoë -- twice.\n", "dont said zoe twice "),
        ("en", "Encyclopædia ﬁle, Straße", "encyclopaedia file strasse"),
        ("en", "soft\u00adhyphen in 1951 too", "softhyphen in too"),
        ("en26", "To be, or not", "tobeornot"),
        ("ascii", "“Café”—it’s\n\n 4 o'clock…", "\"Cafe\"--it's 4 o'clock..."),
        ("fr", "L'E\u0301TÉ, à cœur; señor", "lété à coeur senor"),
        ("de", "GRÖẞE der Straße, Café", "größe der straße cafe"),
        ("es", "¿Mañana? Sí, Ç", "mañana sí c"),
        ("it", "Perché È così", "perché è così"),
        ("pt", "Não, AÇÃO", "não ação"),
        ("ru", "Ёж и\u0306од, за\u0301мок", "ёж йод замок"),
        ("uk", "П'ять ЇЖАКІВ, мʼяч", "пять їжаків мяч"),
        ("ms", "Kanak-kanak", "kanak kanak"),
        ("tr", "IŞIK İzmir'de kâğıt", "ışık izmirde kağıt"),
    ],
)
def test_each_alphabet_folds_by_its_own_rules(name, printed, folded):
    assert fold_text(printed, built_in_alphabets()[name]) == folded


def test_alphabet_sizes():
    sizes = {name: len(set(alphabet.symbols)) for name, alphabet in built_in_alphabets().items()}
    assert sizes | {"en": 27, "en26": 26, "ascii": 95, "ru": 34, "uk": 34, "de": 31, "tr": 30} == sizes


def test_a_derived_alphabet_serves_chinese_and_keeps_indic_vowels():
    chinese = alphabet_for("zh", text="天下大势，分久必合。")
    assert fold_text("天下大势，分久必合。", chinese) == "天下大势 分久必合 "
    assert fold_text("हिंदी, भाषा", alphabet_for("hi", text="हिंदी, भाषा")) == "हिंदी भाषा"


def test_a_users_alphabet():
    alphabet = alphabet_for("en", "symbols:acgt_")
    assert fold_text("GATTACA, cat", alphabet) == "gattaca cat"
    assert Alphabet.from_json(alphabet.to_json()) == alphabet


@pytest.mark.parametrize(
    ("language", "choice", "remedy"),
    [
        ("english", None, "two or three letters"),
        ("en", "asci", "'ascii'"),
        ("en", "symbols:a", "two or more"),
    ],
)
def test_bad_alphabets_name_the_remedy(language, choice, remedy):
    with pytest.raises(LabError, match=remedy):
        alphabet_for(language, choice)


@pytest.mark.parametrize(
    ("language", "key", "symbol"),
    [
        ("en", "Q", "q"),
        ("de", "ß", "ß"),
        ("de", "Ä", "ä"),
        ("fr", "e\u0301", "é"),
        ("ru", "и\u0306", "й"),
        ("tr", "I", "ı"),
        ("en", "é", None),
        ("en", "7", None),
        ("en", "\u00a0", " "),
    ],
)
def test_keys_become_symbols(language, key, symbol):
    assert alphabet_for(language).symbol_for_key(key) == symbol


@given(texts, alphabets)
def test_folding_gives_symbols_single_spaces_and_a_map_back(text, alphabet):
    folded = fold(text, alphabet)
    assert set(folded.text) <= set(alphabet.symbols)
    assert "  " not in folded.text
    assert not folded.text.startswith(" ")
    assert fold_text(folded.text, alphabet) == folded.text.rstrip()
    assert fold_text(unicodedata.normalize("NFD", text), alphabet) == folded.text
    assert sorted(folded.origin) == list(folded.origin)
    for symbol, at in zip(folded.text, folded.origin, strict=True):
        assert symbol in (alphabet.fold_character(folded.original[at]) or " ")


@given(texts, alphabets, st.data())
def test_a_printed_lead_in_tells_what_was_revealed_and_no_more(text, alphabet, data):
    folded = fold(text, alphabet)
    cut = data.draw(st.integers(0, len(folded)))
    before, after = folded.printed_before(0, cut), folded.printed_after(cut, len(folded))
    assert fold_text(before, alphabet) == folded.text[:cut].rstrip()
    assert fold_text(after, alphabet).strip() == folded.text[cut:].strip()
    assert not before.strip() or alphabet.fold_character(before.rstrip()[-1])
    assert not after.strip() or alphabet.fold_character(after.lstrip()[0])


def test_punctuation_next_to_the_cut_is_withheld():
    folded = fold("Well, I don't. “Cæsar”", ENGLISH)
    assert [folded.printed_before(0, cut) for cut in (4, 5, 10, 14)] == [
        "Well",
        "Well ",
        "Well, I don",
        "Well, I don't. “Ca",
    ]
    assert folded.printed_after(10, len(folded)) == "t. “Cæsar”"


@given(texts)
def test_chunks_make_no_difference(text):
    whole = fold(text, ENGLISH)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folding, "_CHUNK", 3)
        pieces = fold(text, ENGLISH)
    assert (pieces.text, list(pieces.origin)) == (whole.text, list(whole.origin))


def test_lost_numbers_are_marked():
    folded = fold("It was 1951, or so & more", ENGLISH)
    assert (folded.text, list(folded.lossy)) == ("it was or so more", [6, 12])


def test_text_in_another_script_is_refused():
    with pytest.raises(LabError, match=r"book.txt: 100%.*--language"):
        check_fit("Отцы и дети", ENGLISH, "book.txt")


def test_the_published_lengths(data):
    assert len(fold_text(read_text(data / "texts/contact-target.txt"), ENGLISH)) == 220
    lines = read_text(data / "texts/brown.txt").splitlines()
    assert len(fold_text("\n".join(lines[9::10]), ENGLISH)) == 578_630
