import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from pathocl_emf.scoring.statistics import McNemar, Share

counts = st.integers(0, 1500)


@given(counts, counts)
def test_intervals_are_those_of_statsmodels(hits, misses):
    total = hits + misses + 1
    assert Share(hits, total).interval == pytest.approx(
        proportion_confint(hits, total, method="wilson"), abs=1e-9
    )


@given(counts, st.integers(1, 400), st.integers(0, 400), counts)
def test_mcnemar_is_that_of_statsmodels(a, b, c, d):
    ours, table = McNemar(a, b, c, d), [[a, b], [c, d]]
    theirs = mcnemar(table, exact=False, correction=False)
    assert (ours.chi_squared, ours.p) == pytest.approx((theirs.statistic, theirs.pvalue))
    assert ours.exact_p == pytest.approx(mcnemar(table, exact=True).pvalue)


def test_gives_the_papers_p_values_for_its_statistics():
    validity, correctness = McNemar(0, 33, 9, 0), McNemar(0, 10, 6, 0)
    assert (round(validity.chi_squared, 2), round(validity.p, 4)) == (13.71, 0.0002)
    assert (correctness.chi_squared, round(correctness.p, 3)) == (1, 0.317)


def test_methods_that_agree_everywhere_do_not_differ():
    table = McNemar.of([True, True, False], [True, True, False])
    assert (table, table.p, table.exact_p) == (McNemar(2, 0, 0, 1), 1, 1)
    assert McNemar.of([True], [False]).only_first == 1
