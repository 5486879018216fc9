"""Estimates as text."""

from shannon_lab.stats.estimate import Estimate


def bits(estimate: Estimate, form: str = ".3f") -> str:
    return "–" if estimate.bits is None else f"{estimate.bits:{form}}"


def interval(estimate: Estimate, form: str = ".2f") -> str:
    return "" if estimate.low is None else f"{estimate.low:{form}} to {estimate.high:{form}}"


def quoted(estimate: Estimate, form: str = ".2f") -> str:
    """For use in a sentence."""
    within = f" (95%: {interval(estimate, form)})" if estimate.low is not None else ""
    return f"{bits(estimate, form)} bits a symbol{within}"
