"""A finished evolution, as Python objects."""

from functools import cached_property

from evorobo.encodings import Kit
from evorobo.encodings.creature import Built
from evorobo.jobs.experiment_file import read_stored
from evorobo.jobs.results import METRICS, Result
from evorobo.robot import Array
from evorobo.store.creatures import CREATURES, Creature, CreatureBook


class EvolutionResult(Result):
    @property
    def creatures(self) -> CreatureBook:
        """Gives any creature by its number, and answers SQL."""
        return CreatureBook(self.folder / CREATURES)

    @cached_property
    def champion(self) -> Creature:
        return self.creatures[self.summary["champion"]]

    @cached_property
    def kit(self) -> Kit:
        return Kit.parse(read_stored(self.folder)["kit"])

    @property
    def metrics(self) -> dict[str, Array]:
        """Columns with a row for each generation."""
        return self.table(METRICS)

    def built(self, creature: int | None = None) -> Built:
        """The robot, brain and learned genes of the champion, or of another creature."""
        return (self.champion if creature is None else self.creatures[creature]).learned.built(self.kit)
