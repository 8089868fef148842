"""The door of the Python API, where a wrong argument or a file that cannot be used becomes an InputError."""

import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

import numpy as np

from evorobo.errors import InputError, naming_files
from evorobo.parsing import check_nested

P = ParamSpec("P")
R = TypeVar("R")

# For each annotation, what it admits and what a message calls it. Others are left to the function itself.
KINDS: dict[Any, tuple[Any, str]] = {
    NoneType: (NoneType, "None"),
    bool: (Integral | np.bool_, "True or False"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "a string"),
    os.PathLike: (os.PathLike, "a path"),
    dict: (dict, "a dictionary"),
    Sequence: (Iterable | Callable, "a list"),  # A lone function stands for a list of one.
    Callable: (Callable, "a function"),
}


def checked(function: Callable[P, R], passing_on_to: Callable[..., Any]) -> Callable[P, R]:
    """Holds its arguments to their annotations. Those in its `**settings` have the annotations of `passing_on_to`."""
    signature, passed_on = (inspect.signature(each, eval_str=True) for each in (function, passing_on_to))
    options = {name: each for name, each in passed_on.parameters.items() if each.kind == each.KEYWORD_ONLY}

    @wraps(function)
    def call(*arguments: P.args, **settings: P.kwargs) -> R:
        for name, value in signature.bind(*arguments, **settings).arguments.items():
            parameter = signature.parameters[name]
            check_nested(value, name)
            if parameter.kind == parameter.VAR_KEYWORD:
                for key in value.keys() & options.keys():
                    _check(key, value[key], options[key].annotation)
            for each in value if parameter.kind == parameter.VAR_POSITIONAL else [value]:
                _check(name, each, parameter.annotation)
        with naming_files():
            return function(*arguments, **settings)

    return call


def _check(name: str, value: object, annotation: Any) -> None:
    choices = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    origins = [get_origin(each) or each for each in choices]
    if all(each in KINDS for each in origins) and not any(isinstance(value, KINDS[each][0]) for each in origins):
        raise InputError(f"{name}: expected {' or '.join(KINDS[each][1] for each in origins)}, got {value!r:.200}")
