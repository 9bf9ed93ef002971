"""What players are told about the steps of a game of Shake That City."""

from scoring.city.pieces import BUILDINGS
from scoring.errors import Phrase
from table.city.steps import Fault, Kind, Step
from table.record.state import Setup


def dropped(round_number: int) -> Phrase:
    """A drop, as the replay tells it."""
    return Phrase("Round {round}: the cubes drop.", round=round_number)


def told(step: Step, setup: Setup) -> Phrase:
    """A step, as the replay tells it."""
    name = setup.name(step.seat)
    if step.move.type:
        building = Phrase(BUILDINGS[step.move.type])
        return Phrase(
            "Round {round}: {name} takes the {building} cubes.", round=step.round, name=name, building=building
        )
    if step.kind == Kind.FORCED_PASS and not step.fault:
        return Phrase("Round {round}: nothing fits for {name}, who passes.", round=step.round, name=name)
    if step.is_turn:
        return Phrase("Round {round}: {name} passes.", round=step.round, name=name)
    if step.kind == Kind.RELOCATE:
        return Phrase("{name} moves a tile.", name=name)
    if step.kind == Kind.JOIN:
        return Phrase("{name}'s board is seen.", name=name)
    return Phrase("{name} has tiles that no move explains.", name=name)


def warning(step: Step, setup: Setup) -> Phrase:
    """How a step with a fault breaks the rules."""
    about = {"round": step.round, "name": setup.name(step.seat)}
    if step.fault == Fault.BARRED:
        return Phrase("Round {round}: {name} took the same colour as the active player.", **about)
    if step.fault == Fault.PASS:
        return Phrase("Round {round}: {name} laid nothing, though a colour fitted.", **about)
    return Phrase("Round {round}: {name}'s tiles do not match the drop.", **about)
