from types import SimpleNamespace

from hypothesis import example, given
from hypothesis import strategies as st

from evorobo.jobs.evolution.finals import contest

WALKS = st.tuples(*[st.floats(-1, 1)] * 3)


@given(st.lists(WALKS, min_size=1, max_size=12))
@example([(0.6, 0.0, 0.0), (0.5, 0.5, 0.4), (0.3, 0.3, 0.3)])
def test_the_champion_is_the_one_whose_worst_walk_would_be_best_if_all_walked(scores):
    def walk(_, cases):
        return [{"creature": each.number, "fitness": scores[each.number][world]} for each, world in cases]

    champion, _ = contest([SimpleNamespace(number=n) for n in range(len(scores))], walk)
    assert min(scores[champion.number]) == max(map(min, scores))
