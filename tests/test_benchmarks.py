"""The benchmarks are too slow for the tests, but a rename must not break them unnoticed."""

import importlib
import pkgutil

import pytest

from tests.support.data import REPOSITORY

NAMES = [module.name for module in pkgutil.iter_modules([REPOSITORY / "benchmarks"])]


@pytest.mark.parametrize("name", NAMES)
def test_each_benchmark_loads_and_says_what_it_measures(name):
    assert importlib.import_module(f"benchmarks.{name}").__doc__
