"""The paper's own route: one semidefinite program for each rank."""

import time
import warnings
from typing import Any

import cvxpy as cp
import numpy as np

from itemfair.arrays import Array
from itemfair.capacity import require_memory
from itemfair.errors import ItemfairError, ItemfairWarning
from itemfair.solvers.bounded import ErrorBound, best_first, leading, maximise_within, trace
from itemfair.solvers.fit import SDP_SOLVERS, Fit, certify, check_rank
from itemfair.solvers.objective import TraceObjective

TRACES = ("equal", "at_most")
_FRACTIONAL = 5e-3  # an eigenvalue of P this far from both 0 and 1 is not solver noise
_EXCESS = 1e-3  # nor is an error this far above its limit, as a share of it


def fit_sdp(
    objective: TraceObjective,
    rank: int,
    *,
    solver: str = "scs",
    trace_constraint: str = "equal",
    slack: float | None = None,
    options: dict[str, Any] | None = None,
) -> Fit:
    """Maximise tr(CP) over 0 ⪯ P ⪯ I with tr(P) = rank or ≤ rank; round P to a projection.

    The certificate also records the solver, its status, iterations and seconds, the relaxed
    objective, and the Frobenius distance that rounding moved P. Under "at_most" there may be fewer
    components than `rank`. `options` go to the solver.
    """
    check_rank(rank, objective.items)
    if trace_constraint not in TRACES:
        raise ItemfairError(f"The trace constraint is {' or '.join(TRACES)}.")
    check_solver(solver, objective.items)
    C = objective.dense()
    bound = None if slack is None else ErrorBound.of(objective, rank, slack)

    P = cp.Variable(C.shape, symmetric=True)
    size = cp.trace(P) == rank if trace_constraint == "equal" else cp.trace(P) <= rank
    constraints = [P >> 0, np.eye(len(C)) - P >> 0, size]
    if bound is not None:
        error_unit = _unit(bound.gram)
        explained = cp.sum(cp.multiply(bound.gram / error_unit, P))
        constraints.append(explained >= bound.floor / error_unit)
    unit = _unit(C)
    problem = cp.Problem(cp.Maximize(cp.sum(cp.multiply(C / unit, P))), constraints)
    record = _solve(problem, solver, options or {})
    record["relaxed_objective"] = unit * problem.value

    relaxed = np.asarray(P.value)
    components = best_first(C, _round(relaxed, C, bound, rank, trace_constraint))
    record["rounding_distance"] = np.linalg.norm(relaxed - components.T @ components)
    lagrangian, offset = C, 0.0
    if bound is not None:
        mu = max(float(constraints[-1].dual_value), 0.0) * unit / error_unit
        lagrangian, offset = C + mu * bound.gram, mu * bound.floor
        record |= bound.report(components, mu)
        _warn_if_broken(record["error"], record["error_limit"], error_unit)
    values = np.linalg.eigvalsh(lagrangian)[::-1]
    best = values[:rank] if trace_constraint == "equal" else np.maximum(values[:rank], 0)
    record |= {"trace": trace_constraint, "kept": len(components)}
    return certify(components, rank, values, trace(C, components), best.sum() - offset, **record)


def estimate_memory(solver: str, items: int) -> float:
    """Return peak bytes. Interior-point methods hold dense blocks of (items²/2)² numbers."""
    variables = items * (items + 1) / 2
    return {"scs": 0, "mosek": 16, "clarabel": 112}[solver] * variables**2 + 8000 * variables + 1e8


def check_solver(solver: str, items: int) -> None:
    """Refuse a solver that is unknown, unlicensed, or would not fit in memory."""
    if solver not in SDP_SOLVERS:
        raise ItemfairError(f"Unknown SDP solver {solver!r}. Choose from {', '.join(SDP_SOLVERS)}.")
    if solver == "mosek":
        _check_mosek()
    require_memory(
        estimate_memory(solver, items),
        f"The SDP on {items:,} items with {solver}",
        "Use the eigendecomposition, or fewer items."
        if solver == "scs"
        else "An interior-point solver's memory grows as items⁴: choose the solver scs.",
    )


def _check_mosek() -> None:
    otherwise = "Or choose the solver scs, which is free."
    try:
        import mosek
    except ImportError:
        raise ItemfairError(
            f"MOSEK is not installed. Install itemfair's `mosek` extra. {otherwise}"
        ) from None
    try:
        with mosek.Env() as environment:
            for feature in mosek.feature.pts, mosek.feature.pton:  # the base, and the cones
                environment.checkoutlicense(feature)
    except mosek.Error as error:
        raise ItemfairError(
            f"MOSEK has no valid licence for its features PTS and PTON ({error.errno}). Get one, "
            "free for academics, from "
            "https://www.mosek.com/products/academic-licenses/ and save it as ~/mosek/mosek.lic "
            f"or name it in MOSEKLM_LICENSE_FILE. {otherwise}"
        ) from None


def _unit(matrix: Array) -> float:
    """Return a matrix's scale. Solvers' tolerances are partly absolute, so it is divided out."""
    return float(np.abs(matrix).max()) or 1.0


def _solve(problem: cp.Problem, solver: str, options: dict[str, Any]) -> dict[str, Any]:
    start = time.perf_counter()
    try:
        problem.solve(solver=solver.upper(), **_on_one_thread(solver, options))
    except _failures(solver) as error:
        raise ItemfairError(f"{solver} failed ({error}). Use the eigendecomposition.") from error
    except (TypeError, ValueError, OverflowError) as error:
        if not options:
            raise
        raise ItemfairError(
            f"{solver} does not take the options {options} ({error}). Correct sdp.options: each "
            "solver has its own names, and counts are written as whole numbers."
        ) from error
    if problem.status != cp.OPTIMAL:
        raise ItemfairError(
            f"{solver} stopped with the status {problem.status!r}, short of optimal. Allow it more "
            "iterations in the solver's options, choose another solver, or use the "
            "eigendecomposition."
        )
    return {
        "solver": solver,
        "status": problem.status,
        "iterations": problem.solver_stats.num_iters,
        "seconds": time.perf_counter() - start,
    }


def _failures(solver: str) -> tuple[type[Exception], ...]:
    """Return what a failed solve raises. cvxpy lets MOSEK's own errors through."""
    if solver != "mosek":
        return (cp.SolverError,)
    import mosek

    return cp.SolverError, mosek.Error


def _on_one_thread(solver: str, options: dict[str, Any]) -> dict[str, Any]:
    if solver == "mosek":
        parameters = {"MSK_IPAR_NUM_THREADS": 1} | options.get("mosek_params", {})
        return options | {"mosek_params": parameters}
    return {"max_threads": 1} | options if solver == "clarabel" else options


def _warn_if_broken(error: float, limit: float, unit: float) -> None:
    """A solver meets a constraint only to its tolerance, which counts where the limit is small."""
    if error > (1 + _EXCESS) * limit + 1e-9 * unit:
        warnings.warn(
            f"The SDP's result has the error {error:.6g}, above the limit of {limit:.6g}. Tighten "
            "the solver's tolerance, or use the eigendecomposition, which meets the bound exactly.",
            ItemfairWarning,
            stacklevel=3,
        )


def _round(relaxed: Array, C: Array, bound: ErrorBound | None, rank: int, trace_is: str) -> Array:
    """Keep the eigenvectors of P at 1, and choose the rest among those that are fractional."""
    values, vectors = leading(relaxed, len(relaxed))
    if trace_is == "at_most":
        rank = int(np.clip(np.ceil(values[values > _FRACTIONAL].sum() - _FRACTIONAL), 0, rank))
    whole, partial = (int(np.sum(values > level)) for level in (1 - _FRACTIONAL, _FRACTIONAL))
    if bound is None or not whole < rank < partial:
        return vectors[:rank]
    kept, tied = vectors[:whole], vectors[whole:partial]
    remainder = ErrorBound(tied @ bound.gram @ tied.T, -bound.surplus(kept))
    chosen, _ = maximise_within(tied @ C @ tied.T, remainder, rank - whole)
    return np.vstack([kept, chosen @ tied])
