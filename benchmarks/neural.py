"""SmolLM2-135M on Contact, beside genlm-bytes, and then on texts of other kinds.

    pip install --target ../peer genlm-bytes
    PYTHONPATH=../peer python -m benchmarks.neural

Both run on one thread of the processor. The peer has its best settings that we found and is not charged for the
lead-in; shannon-lab is. The peer scores the printed bytes, and so has no case or punctuation to sum over.
"""

import asyncio
import os
import time
import warnings
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

os.environ["CUDA_VISIBLE_DEVICES"] = "-1"

import numpy as np
import torch

from shannon_lab.models.neural.folders import locate
from shannon_lab.models.registry import load_model
from shannon_lab.text.corpus_file import read_corpus
from shannon_lab.text.folding import fold

NAME = "HuggingFaceTB/SmolLM2-135M"
TEXTS = Path(os.environ.get("SHANNON_LAB_DATA", "")) / "texts"
RUNS = 3
# A label, the file, its language and alphabet, the symbols to score after 400 characters, and perhaps where.
OTHER_TEXTS = [
    ("Hardy", "hardy-book1.txt", "en", None, 600),
    ("Hardy, later", "hardy-book1.txt", "en", None, 600, 300_000),
    ("Hardy, later still", "hardy-book1.txt", "en", None, 600, 650_000),
    ("Hardy, no space", "hardy-book1.txt", "en", "en26", 200),
    ("Hardy, printable ASCII", "hardy-book1.txt", "en", "ascii", 400),
    ("Flaubert", "flaubert-gutenberg-latin1.txt", "fr", None, 200),
    ("Turgenev", "turgenev.txt", "ru", None, 60),
    ("Three Kingdoms", "sanguo.txt", "zh", None, 30),
]


def ours(model, printed, symbols):
    """Bits a symbol and symbols a second on the last symbols of a text."""
    folded = fold(printed, model.alphabet)
    start = len(folded) - symbols
    started = time.perf_counter()
    given = model.probabilities(folded.printed_before(0, start), folded.text[start:])
    return -np.log2(given).mean(), symbols / (time.perf_counter() - started)


async def peer(context, target):
    from genlm.backend import load_model_by_name
    from genlm.bytes import BeamParams, ByteBeamState
    from genlm.bytes.byte_lm.lm_state import StatefulTokenizedLM
    from genlm.bytes.byte_lm.trie_state import LazyTrieState
    from genlm.bytes.trie import AsyncTokenByteTrie

    # The beam is that of its README. By default it would also wait 20 ms for each batch to fill.
    llm = load_model_by_name(str(locate(NAME)), backend="hf", llm_opts={"timeout": 0.001})
    settings = BeamParams(K=5, prune_threshold=0.05)
    trie = AsyncTokenByteTrie.from_vocab(llm.byte_vocab)
    head, space, last_word = context.rpartition(" ")
    tokens = [llm.tokenizer.bos_token_id, *llm.tokenizer.encode(head)]
    runs = []
    for _ in range(RUNS):
        llm.clear_cache()
        llm.cache_kv(tokens[:-1])
        root = LazyTrieState(
            lm_state=StatefulTokenizedLM(llm, tokens), trie=trie, node=trie.trie.root, weight=0.0
        )
        beam = await ByteBeamState([await root.materialize()], settings).prefill((space + last_word).encode())
        nats, started = 0.0, time.perf_counter()
        for byte in target.encode():
            nats -= (await beam.logp_next())[byte]
            beam = await (beam.prune() << byte)
        runs.append((nats / np.log(2) / len(target), len(target) / (time.perf_counter() - started)))
    await trie.cleanup()
    return max(runs, key=lambda run: run[1])


def main():
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")
    context, target = ((TEXTS / f"contact-{part}.txt").read_text() for part in ("context", "target"))
    model = load_model(f"hf:{NAME}", read_corpus(TEXTS / "contact-target.txt").alphabet)
    bits, speed = max(
        (ours(model, context + target, len(target)) for _ in range(RUNS)), key=lambda run: run[1]
    )
    print(f"Contact, shannon-lab: {bits:.3f} bits (target 1.03 or less), {speed:.0f} symbols a second")
    if find_spec("genlm"):
        peer_bits, peer_speed = asyncio.run(peer(context, target))
        print(
            f"Contact, genlm-bytes {version('genlm-bytes')}: {peer_bits:.3f} bits, {peer_speed:.0f} symbols a second"
        )
        print(f"Speed: {speed / peer_speed:.1f}x the peer's (target 3x, goal 6x)")
    else:
        print("genlm-bytes is not installed, so there is no peer to compare with.")
    for label, file, language, alphabet, symbols, *place in OTHER_TEXTS:
        corpus = read_corpus(TEXTS / file, language, alphabet)
        printed = corpus.printed[place[0] if place else 100_000 :][: 400 + symbols]
        bits, speed = ours(load_model(f"hf:{NAME}", corpus.alphabet), printed, symbols)
        mix_bits = -np.log2(
            load_model("mix", corpus.alphabet).probabilities(*split(printed, corpus.alphabet, symbols))
        ).mean()
        print(
            f"{label}: {bits:.3f} bits (mix {mix_bits:.3f}) on {symbols} symbols, {speed:.0f} a second",
            flush=True,
        )


def split(printed, alphabet, symbols):
    text = fold(printed, alphabet).text
    return text[:-symbols], text[-symbols:]


if __name__ == "__main__":
    main()
