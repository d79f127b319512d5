"""From all that a function did to the findings worth telling its author."""

from dataclasses import replace

import numpy as np

from pynn.errors import PynnError
from pynn.lab.calling import Call
from pynn.lab.evidence import Evidence
from pynn.lab.faults import fault_of
from pynn.lab.findings import (
    changed_inputs,
    gap_to_finite_differences,
    inputs_of,
    is_right,
    wrong_output,
)
from pynn.lab.program import Program
from pynn.lab.specs import Spec
from pynn.lab.verdict import Finding, Slip

STATEFUL = Slip(
    "keeps state",
    "It answers differently when asked the same again. Does a global or a default argument "
    "carry something over from call to call?",
)


def _stopped(name: str, error: BaseException, program: Program) -> Finding:
    fault = fault_of(error, program)
    if isinstance(error, PynnError) and not fault.trace:
        told = fault.message.replace("The function", f"`{name}`")
        return Finding(told if name in told else f"`{name}`: {told}")
    subject = name if " " in name else f"`{name}`"
    where = f" on line {fault.trace[-1].line}" if fault.trace else ""
    kind = "has a syntax error" if isinstance(error, SyntaxError) else "stopped with an error"
    return Finding(f"{subject} {kind}{where}.", fault=fault)


def _wrong_outputs(spec: Spec, calls: list[Call]) -> list[Finding]:
    found = [f for k in range(len(spec.outputs)) if (f := wrong_output(spec, k, calls))]
    return found[:1] if spec.through else found


def judge(evidence: Evidence, program: Program) -> tuple[list[Finding], list[str]]:
    """The findings of the first trial that fails, and the outputs that are right in it."""
    spec = evidence.spec
    if evidence.error:
        return [_stopped(evidence.name, evidence.error, program)], []
    for trial, calls in zip(spec.trials if spec else [], evidence.trials, strict=False):
        assert spec
        right = []
        if error := calls[-1].error:
            stopped = _stopped(evidence.name, error, program)
            found = [replace(stopped, inputs=inputs_of(calls[-1].case) if stopped.fault else {})]
            found += _on_squares(spec, evidence.squares)
        else:
            found = _wrong_outputs(spec, calls) + changed_inputs(evidence.name, calls)
            outputs = enumerate(spec.outputs)
            right = [o.name for k, o in outputs if all(is_right(each, k) for each in calls)]
        if found and trial.slip and trial.advisory:
            evidence.notes.append(trial.slip.text)
        elif found and trial.slip:
            return [_with_slip(finding, trial.slip, spec) for finding in found], right
        elif found:
            return _with_state(found, evidence) + _overflow(evidence), right
    return [], []


def _with_slip(finding: Finding, slip: Slip, spec: Spec) -> Finding:
    """On extreme inputs the trial knows best. Only a loop's later batches can be told apart."""
    return finding if spec.through and finding.slips else replace(finding, slips=[slip])


def _on_squares(spec: Spec, calls: list[Call]) -> list[Finding]:
    if not calls or any(each.error for each in calls):
        return []
    return [
        replace(finding, problem=f"On square arrays it runs, but {finding.problem}")
        for finding in _wrong_outputs(spec, calls)
    ]


def _with_state(found: list[Finding], evidence: Evidence) -> list[Finding]:
    if not evidence.again or evidence.again.error:
        return found
    pairs = zip(evidence.trials[0][0].outputs, evidence.again.outputs, strict=True)
    if all(np.asarray(a).tobytes() == np.asarray(b).tobytes() for a, b in pairs):
        return found
    return [replace(found[0], slips=[*found[0].slips, STATEFUL]), *found[1:]]


def _overflow(evidence: Evidence) -> list[Finding]:
    """Code that is wrong on ordinary logits may lack the shift as well."""
    spec, (ordinary, *later) = evidence.spec, evidence.trials
    if not spec or spec.through or not later or not (slip := spec.trials[1].slip):
        return []

    def finite(calls: list[Call]) -> bool:
        arrays = [a for each in calls for a in each.outputs if not isinstance(a, str)]
        return all(np.isfinite(a).all() for a in arrays)

    if finite(ordinary) and not finite(later[0]):
        return [Finding("On large logits it gives NaN or infinity.", [slip])]
    return []


def praise(tried: list[Evidence]) -> str:
    last = tried[-1]
    assert last.spec
    calls = sum(len(trial) for evidence in tried for trial in evidence.trials)
    gap = gap_to_finite_differences(last.spec, last.trials[0][0])
    if gap is None:
        return f"It agrees with pynn on all {calls} inputs."
    if last.spec.loss is None:
        return f"It agrees with finite differences on all {calls} inputs."
    return f"It agrees with pynn on all {calls} inputs, and with finite differences to {gap:.0e}."
