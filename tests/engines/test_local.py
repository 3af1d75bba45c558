import pytest

from pathocl_emf.engines.chat import Message
from pathocl_emf.engines.local import LocalEngine
from pathocl_emf.errors import MissingExtraError, PathOCLError

HELLO = (Message("system", "be brief"), Message("user", "hello there"))
TEMPLATE = "{% for m in messages %}{{ m.content }} {% endfor %}"
NO_SYSTEM = "{% if messages[0].role == 'system' %}{{ raise_exception('no system role') }}{% endif %}"


def tiny_model(folder, template):
    """An untrained network that always writes its first word, with a window of 12 tokens."""
    transformers = pytest.importorskip("transformers", reason="needs the ml extra")
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["word", "<end>", "be", "brief", "hello", "there"]
    core = Tokenizer(models.WordLevel({word: index for index, word in enumerate(words)}, unk_token="word"))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=core, eos_token="<end>")
    tokenizer.chat_template = template
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.LlamaConfig(
        vocab_size=len(words), max_position_embeddings=12, eos_token_id=1, **sizes
    )
    network = transformers.LlamaForCausalLM(config)
    network.lm_head.weight.data.zero_()
    network.save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("template", [TEMPLATE, NO_SYSTEM + TEMPLATE])
def test_counts_tokens_and_reports_truncation(tmp_path, template):
    reply = LocalEngine(tiny_model(tmp_path, template), max_tokens=3).complete(HELLO)
    assert (reply.text, reply.prompt_tokens, reply.completion_tokens) == ("word word word", 4, 3)
    assert reply.truncated


def test_a_prompt_beyond_the_window_is_an_error(tmp_path):
    reply = LocalEngine(tiny_model(tmp_path, TEMPLATE)).complete((Message("user", "hello " * 20),))
    assert "has 20 tokens" in reply.error


def test_refuses_a_model_that_cannot_chat(tmp_path):
    with pytest.raises(PathOCLError, match="not a chat model"):
        LocalEngine(tiny_model(tmp_path, None)).complete(HELLO)


def test_names_the_extra_that_it_needs(monkeypatch):
    monkeypatch.setattr("pathocl_emf.engines.local.find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match="`ml` extra"):
        LocalEngine()
