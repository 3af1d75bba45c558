import dataclasses

import pytest

from nfr import NfrError
from nfr.metrics import Scores
from nfr.study.prompts import fill, label_pieces
from nfr.study.settings import Tuning
from nfr.study.table import Result, spreads
from nfr.study.templates import STUDY_TEMPLATES, parse_template

# Both label words are two tokens, and they share the first.
WORDS = {"billing": ["prepay"], "shipping": ["prepack"]}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, own_rows):
    """A recipe with an untrained BERT of three small layers."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = sorted({word for text, _, _ in own_rows for word in text.split()})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "pre", "##pay", "##pack", *words]
    folder = tmp_path_factory.mktemp("tiny")
    transformers.BertTokenizer(vocab={token: at for at, token in enumerate(tokens)}).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=3,
        num_attention_heads=2,
        intermediate_size=32,
    )
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return Tuning(model=str(folder), layers=2, epochs=25, learning_rate=3e-3)


def tuner_for(template, tuning):
    from nfr.study.tuner import PromptTuner

    return PromptTuner(parse_template(template), WORDS, tuning)


def test_the_ten_templates():
    assert [parse_template(name).soft_tokens for name in STUDY_TEMPLATES] == [0, 0, 0, 0, 2, 2, 3, 3, 4, 4]
    assert parse_template("{text} is [MASK]").parts == ("[CLS]", "{text}", " is", "[M]", "[SEP]")


def test_the_spread_is_computed_as_in_the_study():
    published = {"P1": 83.52, "P2": 82.43, "P3": 81.61, "P4": 80.81}
    (spread,) = spreads(
        [Result(parse_template(name), Scores(0, 0, f1, 0), 0) for name, f1 in published.items()]
    )
    assert (spread.group, round(spread.deviation, 2)) == ("written", 1.00)


@pytest.mark.parametrize(("template", "layers"), [("P1", 2), ("P6", 2), ("P9", None)])
def test_a_tiny_model_learns_and_its_soft_tokens_move(tiny, own_rows, template, layers):
    tuner = tuner_for(template, dataclasses.replace(tiny, layers=layers))
    before = tuner.network.soft.detach().clone()
    training, test = ([row for row in own_rows if (row[2] == "p3") == held] for held in (False, True))
    losses = tuner.fit([row[0] for row in training], [row[1] for row in training])
    assert sum(losses[-4:]) < sum(losses[:4]) / 2
    assert tuner.predict([row[0] for row in test]) == [row[1] for row in test]
    moved = (tuner.network.soft.detach() - before).norm(dim=1)
    assert [distance > 0.01 for distance in moved.tolist()] == [True] * tuner.template.soft_tokens


def test_scores_are_the_models_own_logits_averaged_over_a_words_pieces(tiny):
    import torch

    from nfr.pretrained import load_pretrained

    tokenizer, model = load_pretrained(tiny.model, "AutoModelForMaskedLM")
    tuner = tuner_for("P2", tiny)
    prompts = [fill(tuner.template, text, tokenizer, 64) for text in ("the tax", "each parcel is listed")]
    scores = tuner.network(prompts, {})
    for prompt, own in zip(prompts, scores, strict=True):
        logits = model(torch.tensor([prompt.ids])).logits[0, prompt.mask]
        expected = torch.stack([logits[word].mean() for (word,) in label_pieces(WORDS, tokenizer)])
        assert torch.allclose(own, expected, atol=1e-5)


def test_markers_in_a_requirement_stay_text_and_bad_label_words_are_refused(tiny):
    from nfr.pretrained import load_pretrained

    tokenizer, _ = load_pretrained(tiny.model, "AutoModelForMaskedLM")
    prompt = fill(parse_template("P1"), "[MASK] " + "tax " * 99, tokenizer, 8)
    assert [at for at, token in enumerate(prompt.ids) if token == tokenizer.mask_token_id] == [prompt.mask]
    with pytest.raises(NfrError, match="cannot spell"):
        label_pieces({"a": ["zebra"]}, tokenizer)
    with pytest.raises(NfrError, match="same label word"):
        label_pieces({"a": ["tax"], "b": ["Tax"]}, tokenizer)


def test_evaluate_resumes_fold_by_fold(pathocl, tiny, own_file, tmp_path):
    command = ["nfr", "evaluate", own_file, "--mlm", tiny.model, "--run-dir", tmp_path / "run", "--fold", 0]
    command += ["--label-word", "billing=prepay,tax", "--label-word", "shipping=prepack"]
    command += ["--template", "P5", "--template", "{text} [P] [M]"]
    assert pathocl(*command).stderr.count("training") == 2
    resumed = pathocl(*command, "--fold", 1)
    assert resumed.stderr.splitlines() == ["training P5, fold 1", "training {text} [P] [M], fold 1"]
    assert "learnable (2)" in resumed.stdout
    assert pathocl(*command, "--epochs", 1).stderr.count("training") == 2
