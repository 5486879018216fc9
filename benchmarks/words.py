"""GPT-2's words, beside minicons and wordsprobability: python -m benchmarks.words [answers|text|check|start]

    pip install --no-deps --target ../peer minicons wonderwords wordsprobability
    PYTHONPATH=../peer python -m benchmarks.words

All run on one thread of the processor, in 32 bits, and are timed in processor seconds once they are loaded. The peers
score one spelling of a word; shannon-lab also sums over its casings.
"""

import csv
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

os.environ["CUDA_VISIBLE_DEVICES"] = "-1"

import numpy as np
import torch

from shannon_lab.models.neural.folders import locate
from shannon_lab.models.registry import resolve_model
from shannon_lab.models.word_scorer import TrueWords
from shannon_lab.progress import untracked
from shannon_lab.text.alphabet import alphabet_for
from shannon_lab.text.corpus_file import read_corpus
from shannon_lab.text.folding import fold, fold_text

NAME = "openai-community/gpt2"
DATA = Path(os.environ.get("SHANNON_LAB_DATA", ""))
ENGLISH = alphabet_for()
PROVO_TEXTS = ("10", "25", "40")
PEER_SAMPLE = 192
LONG_TEXT_WORDS = 3000
IMPORT = "from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaForCausalLM"


def timed(work):
    started = time.process_time()
    return work(), time.process_time() - started


def our_scorer():
    """It keeps nothing on disk."""
    scorer = resolve_model(f"hf:{NAME}").word_scorer(ENGLISH)
    scorer.bits(["It was"], [[("late",)]], untracked)
    return scorer


def minicons():
    from minicons.scorer import IncrementalLMScorer

    return IncrementalLMScorer(str(locate(NAME)))


def provo():
    """Each context of some of Provo's texts, with its distinct answers of one word."""

    def rows(name):
        with (DATA / "words" / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    contexts = {row["item"]: row["context"] for row in rows("provo-items.csv") if row["text"] in PROVO_TEXTS}
    answers = defaultdict(set)
    for row in rows("provo-counts.csv"):
        if row["item"] in contexts and len(words := fold_text(row["response"], ENGLISH).split()) == 1:
            answers[contexts[row["item"]]].add(words[0])
    return {context: sorted(words) for context, words in answers.items()}


def sample_of(asked, count):
    """In order, so that a batch needs little padding."""
    pairs = [(context, word) for context in sorted(asked, key=len) for word in asked[context]]
    return pairs[:: len(pairs) // count][:count]


def answers():
    asked, ours, peer = provo(), our_scorer(), minicons()
    phrases = [[(word,) for word in words] for words in asked.values()]
    count = sum(map(len, phrases))
    rate = count / timed(lambda: ours.bits(list(asked), phrases, untracked))[1]
    pairs = sample_of(asked, PEER_SAMPLE)
    batches = [list(map(list, zip(*pairs[at : at + 32], strict=True))) for at in range(0, len(pairs), 32)]
    _, seconds = timed(
        lambda: [peer.conditional_score(*b, bos_token=True, bow_correction=True) for b in batches]
    )
    peer_rate = len(pairs) / seconds
    print(
        f"Provo: {rate:.0f} answers a second ({count:,}); minicons {peer_rate:.1f} (a sample of {len(pairs)}): "
        f"{rate / peer_rate:.1f}x (target 20x, goal 40x)"
    )


def text():
    from wordsprobability import main as wordsprobability
    from wordsprobability.models.bow_lm import EnglishGpt2Small

    printed = " ".join(
        read_corpus(DATA / "texts" / "austen-gutenberg.txt").printed.split()[50_000:][:LONG_TEXT_WORDS]
    )
    words, ours = fold(printed, ENGLISH).words, our_scorer()
    _, seconds = timed(lambda: ours.true_bits([TrueWords(words, range(len(words)))], untracked))

    # minicons takes no more than a window, so it gets windows that overlap as wordsprobability's do.
    peer = minicons()
    tokens = peer.tokenizer.encode(printed, verbose=False)
    windows = [peer.tokenizer.decode(tokens[at : at + 1000]) for at in range(0, len(tokens) - 200, 800)]
    peers = {
        "minicons": timed(
            lambda: [peer.token_score(w, bos_token=True, bow_correction=True) for w in windows]
        )[1]
    }
    EnglishGpt2Small.model_name = str(locate(NAME))
    loaded = EnglishGpt2Small()
    wordsprobability.get_model = lambda _: loaded
    peers["wordsprobability"] = timed(lambda: wordsprobability.get_surprisal_per_word(printed, "gpt2-small"))[
        1
    ]
    rates = ", ".join(f"{name} {LONG_TEXT_WORDS / taken:.0f}" for name, taken in peers.items())
    print(
        f"A long text: {LONG_TEXT_WORDS / seconds:.0f} words a second; {rates}: "
        f"{min(peers.values()) / seconds:.2f}x the faster (target 2x, goal 3x)"
    )


def check():
    """Against one plain pass for each spelling, and against minicons' own score for the same quantity."""
    ours, peer, pairs = our_scorer(), minicons(), sample_of(provo(), 40)
    contexts, phrases = [context for context, _ in pairs], [[(word,)] for _, word in pairs]
    found = np.concatenate(ours.bits(contexts, phrases, untracked))
    spaces, endings = peer.bow_subword_idx, torch.from_numpy(ours.spellings.endings)

    def plain(context, spelling):
        before = [peer.tokenizer.bos_token_id, *peer.tokenizer.encode(context)]
        with torch.inference_mode():
            logits = peer.model(torch.tensor([[*before, *spelling]]), logits_to_keep=len(spelling) + 1).logits
        rows = logits[0].double().softmax(-1)
        return float(
            rows[range(len(spelling)), spelling].prod() * rows[-1, endings].sum() / rows[0, spaces].sum()
        )

    sums = [sum(plain(c, tokens) for tokens in ours.spellings.of_folded(word, c, " ")) for c, word in pairs]
    print(f"Largest difference from a plain computation: {np.abs(found + np.log2(sums)).max():.5f} bits")

    def by_minicons(context, word):
        [scores] = peer.token_score(f"{context} {word}", base_two=True, bos_token=True, bow_correction=True)
        return -sum(score for _, score in scores[-len(peer.tokenizer.encode(f" {word}")) :])

    theirs = np.array([by_minicons(*pair) for pair in pairs])
    print(
        f"Ours less minicons': median {np.median(found - theirs):+.2f} bits, r = {np.corrcoef(found, theirs)[0, 1]:.3f}"
    )
    # minicons takes one spelling, and only a space ends its word.
    ours.spellings.endings = np.isin(np.arange(len(endings)), spaces)
    ours.spellings.of_folded = lambda word, _context, gap: [tuple(peer.tokenizer.encode(gap + word))]
    same = np.concatenate(ours.bits(contexts, phrases, untracked))
    print(f"Largest difference from minicons, by its definition: {np.abs(same - theirs).max():.5f} bits")


def start():
    def seconds(*arguments):
        before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"SHANNON_LAB_CACHE": cache}
            subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=environment)
        return np.array(
            [time.perf_counter() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before]
        )

    imported = seconds("-c", IMPORT)
    print(f"Importing transformers: {imported[0]:.1f} s, {imported[1]:.1f} s of processor time")
    with tempfile.TemporaryDirectory() as folder:
        two_words, output = Path(folder, "two.txt"), Path(folder, "words.csv")
        two_words.write_text("Hello there")
        for name in ("HuggingFaceTB/SmolLM2-135M", NAME):
            for command, options in (("score", ()), ("words", ("-o", output))):
                more = (
                    seconds("-m", "shannon_lab", "model", command, f"hf:{name}", two_words, *options)
                    - imported
                )
                print(
                    f"model {command}, {name}: {more[0]:+.1f} s, {more[1]:+.1f} s of processor time (target +1.5)"
                )


if __name__ == "__main__":
    torch.set_num_threads(1)
    parts = {part.__name__: part for part in (answers, text, check, start)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
