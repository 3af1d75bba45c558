"""The running example of the paper's section 3."""

import json

import numpy as np
import pytest

from pathocl_emf.errors import PathOCLError
from pathocl_emf.generation.prompts import build_prompt
from pathocl_emf.retrieval.encoder import load_encoder
from pathocl_emf.retrieval.graph import class_graph
from pathocl_emf.retrieval.paper import extract_elements
from pathocl_emf.retrieval.retriever import Retriever

SENTENCE = "The maximum number of passengers on any flight may not exceed 1000."
ELEMENTS = ("number", "passenger", "flight", "maximum")


def test_elements_are_the_lemmas_of_nouns_and_adjectives():
    assert extract_elements(SENTENCE) == ELEMENTS
    assert extract_elements("All Matches in a Tournament have referees.") == (
        "match",
        "tournament",
        "referee",
    )


def test_the_paths_include_those_of_listing_1(airport):
    paths = {path.classes for path in airport.rank(SENTENCE, "jaccard", 1000).paths}
    assert paths >= {
        ("Airport",),
        ("Airline", "Flight"),
        ("Passenger", "Airline"),
        ("Airline", "Passenger", "Flight", "Airport"),
        ("Passenger", "Airline", "Flight", "Passenger"),
    }


def test_jaccard_ranks_as_listing_2(airport):
    ranking = airport.rank(SENTENCE, "jaccard", 1000)
    scores = dict(ranking.paths)
    assert ranking.exact
    assert ranking.paths[0].classes == ("Flight", "Passenger")
    assert scores["Flight",] == 0.125
    assert scores["Airport",] == 0


def test_cosine_is_the_mean_of_the_matrix(airport):
    # The property set that section 3.4 gives for this path.
    properties = ["airline", "flight", "name", "departtime", "arrivaltime", "duration", "maxnrpassenger"]
    matrix = load_encoder()(ELEMENTS) @ load_encoder()(properties).T
    scores = dict(airport.rank(SENTENCE, "cosine", 1000).paths)
    assert scores["Airline", "Flight"] == pytest.approx(np.mean(matrix), abs=1e-3)


def test_the_prompt_has_the_layout_of_listings_4_and_5(airport):
    prompt = build_prompt(airport.model, SENTENCE, ("Flight", "Passenger", "Flight"), "jaccard")
    first, sentence, heading, flight, next_heading, _, last = prompt.user.split("\n")
    assert prompt.system.endswith("Put your solution in a <OCL> tag.")
    assert (first, sentence, last) == ("-- OCL specification", SENTENCE, "-- OCL constraint")
    assert (heading, next_heading) == (
        "-- UML properties of class Flight",
        "-- UML properties of class Passenger",
    )
    described = json.loads(flight)
    assert list(described) == ["attributes", "operations", "associations"]
    assert {"duration": "Integer"} in described["attributes"]
    assert {"target": "Passenger", "role": "passengers", "multiplicity": "0..*"} in described["associations"]


def test_the_baseline_shows_every_class(airport):
    (path,) = airport.rank(SENTENCE, "whole", 10).paths
    assert set(path.classes) == {"Airport", "Flight", "Passenger", "Airline"}


def test_the_graph_follows_inherited_references_and_their_direction(example):
    graph = class_graph(example("statechart").model)
    assert [r.name for r in graph.edges["Final", "Transition"]["references"]] == ["outgoing", "incoming"]
    assert graph.nodes["Final"]["attributes"] == ("name",)
    assert graph.has_edge("Transition", "Guard")
    assert not graph.has_edge("Guard", "Transition")


@pytest.mark.parametrize("strategy", ["focus", "jaccard", "cosine"])
@pytest.mark.parametrize(
    "context", ["Airport", "airport", "airport::Airport", "Airport::open(hour : Integer)"]
)
def test_every_prompt_holds_the_context(airport, strategy, context):
    assert all("Airport" in path.classes for path in airport.rank(SENTENCE, strategy, 5, context).paths)


@pytest.mark.parametrize("strategy", ["focus", "jaccard", "cosine", "whole"])
@pytest.mark.parametrize("sentence", ["", "???", "42", "每个航班", "caf\udce9 flight", "flight seat " * 400])
def test_any_text_gets_a_prompt(airport, strategy, sentence):
    assert airport.rank(sentence, strategy).paths[0].classes


def test_an_unknown_context_gets_a_suggestion(airport):
    with pytest.raises(PathOCLError, match=r"'Flihgt' is not a class.*did you mean 'Flight'"):
        airport.rank(SENTENCE, context="Flihgt")


def test_a_model_without_classes_is_refused(use_model):
    with pytest.raises(PathOCLError, match="has no class"):
        Retriever(use_model("enum Colour { red }"))
