import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from shannon_lab.errors import LabError
from shannon_lab.models.neural import folders
from shannon_lab.models.registry import load_model, resolve_model
from shannon_lab.text.alphabet import alphabet_for
from tests.models.neural.tiny import SMOL, tiny_module, trained_tokenizer


def save(folder, architecture="llama"):
    tokenizer = trained_tokenizer()
    tokenizer.save_pretrained(folder)
    tiny_module(tokenizer, architecture).save_pretrained(folder)
    return folder


@pytest.fixture
def folder(tmp_path):
    return save(tmp_path / "my model")


def change_config(folder, **settings):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def change_weights(folder, change):
    from safetensors.torch import load, save_file

    weights = load((folder / "model.safetensors").read_bytes())
    change(weights)
    save_file(weights, folder / "model.safetensors")


def fingerprint(name_or_folder):
    return resolve_model(f"hf:{name_or_folder}").fingerprint()


def in_new_process(name, **environment):
    code = (
        "import sys; from shannon_lab.models.registry import LabError, resolve_model\n"
        "try: print(resolve_model('hf:' + sys.argv[1]).fingerprint(), 'torch' in sys.modules)\n"
        "except LabError as error: print(error)"
    )
    command = [sys.executable, "-c", code, name]
    return subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout


def test_a_folder_is_a_model_whose_fingerprint_follows_its_files(folder):
    before = fingerprint(folder)
    assert load_model(f"hf:{folder}", alphabet_for()).predict("When tw", "o").shape == (1, 27)
    assert fingerprint(folder) == before
    change_config(folder, rms_norm_eps=0.5)
    assert fingerprint(folder) != before


def test_weights_saved_again_are_loaded_again_even_under_their_old_date(folder):
    name, weights = f"hf:{folder}", folder / "model.safetensors"
    before, status = load_model(name, alphabet_for()).predict("When tw", "o"), weights.stat()
    written = weights.read_bytes()
    weights.write_bytes(written.replace(lm_head := _bytes_of(written, "lm_head.weight"), bytes(len(lm_head))))
    os.utime(weights, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert abs(load_model(name, alphabet_for()).predict("When tw", "o") - before).max() > 0.01


def _bytes_of(stored, name):
    from safetensors.numpy import load

    return load(stored)[name].tobytes()


DAMAGE = {
    "no config.json": lambda f: (f / "config.json").unlink(),
    "Cannot read the config.json": lambda f: (f / "config.json").write_text("{"),
    "newer transformers": lambda f: change_config(f, model_type="unheard_of"),
    "Cannot read the weights": lambda f: os.truncate(f / "model.safetensors", 5000),
    "Pickled weights": lambda f: (f / "model.safetensors").rename(f / "pytorch_model.bin"),
    "damaged model.safetensors.index.json": lambda f: (f / "model.safetensors.index.json").write_text("[]"),
    "lacks weights": lambda f: change_weights(f, lambda weights: weights.pop("lm_head.weight")),
    "not numbers": lambda f: change_weights(f, lambda weights: weights["lm_head.weight"].fill_(float("nan"))),
    "Cannot read the tokenizer": lambda f: (f / "tokenizer.json").write_text("{"),
    "tokenizer": lambda f: [path.unlink() for path in f.glob("tokenizer*")],
    "not a causal": lambda f: save(f, "bert"),
    "not a causal language": lambda f: (f / "config.json").write_text('{"model_type": "t5"}'),
    "is a file": lambda f: (shutil.rmtree(f), f.touch()),
    "There is no folder": shutil.rmtree,
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_bad_folder_is_refused_with_its_cause(folder, message):
    DAMAGE[message](folder)
    with pytest.raises(LabError, match=message):
        load_model(f"hf:{folder}", alphabet_for())


def test_a_models_own_code_is_not_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    change_config(folder, model_type="own", auto_map={"AutoConfig": "own.Config"})
    with pytest.raises(LabError, match="never runs a model's code"):
        load_model(f"hf:{folder}", alphabet_for())
    assert not (folder / "ran").exists()


def test_a_kernel_that_a_folder_names_is_not_fetched(folder):
    change_config(folder, _attn_implementation_internal="someone/kernel")
    with pytest.raises(LabError, match="never runs a model's code"):
        load_model(f"hf:{folder}", alphabet_for())


def test_a_start_token_beyond_the_embeddings_is_passed_over(tmp_path):
    tokenizer = trained_tokenizer()
    tokenizer.save_pretrained(tmp_path)
    tiny_module(tokenizer, vocab_size=tokenizer.bos_token_id).save_pretrained(tmp_path)
    assert load_model(f"hf:{tmp_path}", alphabet_for()).predict("When tw", "o").sum() == pytest.approx(1)


def test_reverse_play_and_a_missing_extra_name_the_remedy(monkeypatch):
    with pytest.raises(LabError, match="only forwards"):
        load_model(f"hf:{SMOL}", alphabet_for(), reverse=True)
    monkeypatch.setattr(folders, "find_spec", lambda _: None)
    with pytest.raises(LabError, match=r"pip install '\.\[neural\]'"):
        load_model(f"hf:{SMOL}", alphabet_for())


def test_an_unknown_name_is_told_from_a_missing_network(tmp_path):
    class EmptyHub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        own = {
            "HF_HOME": str(tmp_path),
            "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
            "no_proxy": "*",
        }
        assert "no model of that name" in in_new_process("some/model", **own, HF_HUB_OFFLINE="0")
        assert "Check the network" in in_new_process("some/model", **own, HF_HUB_OFFLINE="1")
        hub.shutdown()


def test_a_downloaded_model_is_found_with_no_network_and_no_torch():
    assert f"{fingerprint(SMOL)} False\n" == in_new_process(SMOL, HF_HUB_OFFLINE="1")
