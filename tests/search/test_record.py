from evorobo.registry import ALGORITHMS
from evorobo.search import Arena, Grid, Scores, Vectors, generations
from evorobo.search.record import Recorded


class Lucky:
    """Every first episode scores up to 2, and its challenge half of that."""

    challenges, describing = 1, 0

    def evaluate(self, genomes, seeds, condition=0):
        return Scores((1 + genomes[:, 0]) / (1 + condition), genomes[:, 1:])


def recorded(floor):
    arena = Arena(Vectors(3), 2, floor)
    record = Recorded(ALGORITHMS["random"]().build(arena), arena, Grid(2, 20))
    list(generations(record, Lucky(), evaluations=500, batch_size=50, seed=0))
    return record


def test_the_curves_hold_no_luck_that_the_algorithm_left_unchallenged():
    measures = recorded(0).measures()
    assert 0.5 < measures["qd_score"] / measures["cells"] < recorded(0).seen.fitness.max() <= 1


def test_a_gain_below_the_floor_is_none_in_the_qd_score():
    assert [recorded(floor).last_gains[1] for floor in (0, 5)] == [500, 0]
