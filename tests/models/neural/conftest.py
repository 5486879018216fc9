import pytest

from tests.models.neural.tiny import SMOL


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    """Torch's threads spin while they wait, which is slow beside other tests."""
    torch = pytest.importorskip("torch", reason="the extra 'neural' is not installed")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="package")
def smol():
    """The network of SmolLM2-135M, with its real weights."""
    from shannon_lab.models.registry import load_model
    from shannon_lab.text.alphabet import alphabet_for

    return load_model(f"hf:{SMOL}", alphabet_for()).network
