from hypothesis import example, given
from hypothesis import strategies as st

from evorobo.runs.finals import contest

WALKS = st.tuples(*[st.floats(-1, 1)] * 3)


@given(st.lists(WALKS, min_size=1, max_size=12))
@example([(0.6, 0.0, 0.0), (0.5, 0.5, 0.4), (0.3, 0.3, 0.3)])
def test_the_champion_is_the_one_whose_worst_walk_would_be_best_if_all_walked(scores):
    def walk(_, numbers, worlds):
        return [{"number": number, "fitness": scores[number][world]} for number in numbers for world in worlds]

    champion, _ = contest(range(len(scores)), walk)
    assert min(scores[champion]) == max(map(min, scores))
