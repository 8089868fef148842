"""A parametric graph grammar. A rule rewrites a bud into a chain of modules, repeated, with new buds on its sides."""

from itertools import product
from typing import Annotated, Any, Literal, NamedTuple, Self

from numpy.random import Generator
from pydantic import Field

from evorobo.encodings.body import ModularGenome, new_name, pick
from evorobo.encodings.growth import KINDS, Face, Kind, Sprout, mirrored
from evorobo.robot import Array
from evorobo.settings import Settings

RULES, MAX_CHAIN, MAX_REPEAT, MAX_DEPTH = 4, 4, 4, 4
Site = Literal["front", "back", "sides", "left", "right", "top", "bottom"]  # "sides" gives a mirrored pair.
Buds = dict[Site, Annotated[int, Field(ge=0, lt=RULES)]]  # The rule that rewrites the bud at each site.
CORE_SITES: tuple[Site, ...] = ("front", "back", "sides", "sides", "bottom")
BRICK_SITES: tuple[Site, ...] = ("sides", "sides", "sides", "left", "right", "bottom", "bottom", "top")


class Segment(Settings):
    name: str
    kind: Kind
    buds: Buds = Field(default_factory=dict)  # Only a brick has sides for them.


class Rule(Settings):
    chain: tuple[Segment, ...] = Field(min_length=1, max_length=MAX_CHAIN)
    repeat: int = Field(ge=1, le=MAX_REPEAT)


class _Growing(NamedTuple):
    buds: Buds
    chain: tuple[tuple[int, Segment], ...]  # What is still to grow at the front, with each repetition's number.
    depth: int  # The rules' parameter: how many more rewritings are allowed.
    flipped: bool
    path: str  # To the chain's bud,
    place: str = ""  # and within the chain.


class Grammar(ModularGenome):
    axiom: Buds
    rules: tuple[Rule, ...] = Field(min_length=RULES, max_length=RULES)
    depth: int = Field(ge=1, le=MAX_DEPTH)

    @classmethod
    def random(cls, rng: Generator) -> Self:
        chains = ([_segment(rng) for _ in range(rng.integers(2, MAX_CHAIN + 1))] for _ in range(RULES))
        rules = [{"chain": chain, "repeat": pick(rng, (1, 1, 2))} for chain in chains]
        axiom = {pick(rng, CORE_SITES): int(rng.integers(RULES)) for _ in range(rng.integers(1, 4))}
        return cls.parse({"axiom": axiom, "rules": rules, "depth": pick(rng, (2, 3))})

    def mutated(self, rng: Generator) -> Self:
        draft = self.model_dump(mode="json")
        rule = pick(rng, draft["rules"])
        chain, segment = rule["chain"], pick(rng, rule["chain"])
        match rng.integers(8):
            case 0:
                _change_bud(draft["axiom"], pick(rng, CORE_SITES), rng)
            case 1 | 2:
                _change_bud(segment["buds"], pick(rng, BRICK_SITES), rng)
            case 3:
                rule["repeat"] = min(max(rule["repeat"] + pick(rng, (-1, 1)), 1), MAX_REPEAT)
            case 4 if len(chain) < MAX_CHAIN:
                chain.insert(rng.integers(len(chain) + 1), _segment(rng))
            case 5 if len(chain) > 1:
                chain.remove(segment)
            case 6 if rng.random() < 0.3:
                draft["depth"] = int(rng.integers(1, MAX_DEPTH + 1))
            case _:
                segment["kind"] = pick(rng, [kind for kind in KINDS if kind != segment["kind"]])
        return self.parse(draft)

    def crossed(self, mate: Self, rng: Generator) -> Self:
        """Each rule comes from either parent."""
        return self.model_copy(
            update={"rules": tuple(pick(rng, pair) for pair in zip(self.rules, mate.rules, strict=True))}
        )

    def core_state(self) -> _Growing:
        return _Growing(self.axiom, (), self.depth, False, "")

    def sprout(self, state: _Growing, face: Face, place: Array) -> Sprout | None:
        if face != "front" or not state.chain:
            site, flipped = mirrored(face, state.flipped), state.flipped
            rule = state.buds.get(site)
            if site in ("left", "right") and "sides" in state.buds:
                rule, flipped = state.buds["sides"], face == "right"
            if rule is None or not state.depth:
                return None
            chain = tuple(product(range(self.rules[rule].repeat), self.rules[rule].chain))
            state = _Growing({}, chain, state.depth - 1, flipped, f"{state.path}{state.place}-{face}")
        (copy, segment), *rest = state.chain
        state = state._replace(buds=segment.buds, chain=tuple(rest), place=f".{segment.name[:4]}{copy}")
        return Sprout(segment.kind, f"{segment.name}.{copy}{state.path}", state)


def _segment(rng: Generator) -> dict[str, Any]:
    buds = {pick(rng, BRICK_SITES): int(rng.integers(RULES))} if rng.random() < 0.4 else {}
    return {"name": new_name(rng), "kind": pick(rng, ("brick", *KINDS)), "buds": buds}


def _change_bud(buds: Buds, site: Site, rng: Generator) -> None:
    if buds and rng.random() < 0.35:
        del buds[pick(rng, sorted(buds))]
    else:
        buds[site] = int(rng.integers(RULES))
