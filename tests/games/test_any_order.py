"""Whatever is done, in whatever order, is taken or refused with a sentence, and leaves a consistent record."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest
from table.log import as_stored
from table.model import End
from table.seen import Seen

from scoring.city import bonus, shaker
from scoring.city import moves as city_moves
from scoring.city.board import CELLS
from scoring.city.moves import CityMove
from scoring.errors import TablescoreError
from scoring.pier import cards, notation
from scoring.pier import moves as pier_moves
from scoring.pier.moves import PierMove
from table.city import actions as city
from table.city import rework as city_rework
from table.pier import actions as pier
from table.pier import rework as pier_rework
from table.protocol import part_for
from tests.games.playing import RING, after, city_setup, photo_of, pier_setup

ACTIONS_A_GAME = 50


def city_step(rng, state):
    """An action or something seen: as often a legal move as anything else."""
    seat, number, flag = rng.choice(state.seats), state.round + rng.choice([-2, -1, 0, 0, 0, 1]), rng.random() < 0.5
    legal = city_moves.legal_moves(state.cities[seat], state.offer(seat)) or [CityMove()]
    rows = (
        state.cities[seat].changed({cell: rng.choice("HSFPR..") for cell in rng.sample(CELLS, rng.randint(0, 3))}).rows
    )
    if rng.random() < 0.5:
        return (
            city.Lay(state.round, seat, rng.choice(legal))
            if state.drop
            else city.SetDrop(state.round, shaker.shake(rng))
        )
    relocate = tuple(rng.sample(CELLS, 2))
    return rng.choice(
        [
            city.SetDrop(number, shaker.shake(rng), replace=flag, force=rng.random() < 0.5),
            city.Lay(number, seat, rng.choice(legal), replace=flag, force=rng.random() < 0.5),
            city.Lay(number, seat, replace(rng.choice(legal), relocate=relocate), force=flag),
            city.TakeBack(number, seat, flag),
            city.Relocate(seat, *relocate),
            city.SetBoard(seat, rows),
            rng.choice([city.SetActive(number, seat), city.SetRound(number), city.SetBonus(bonus.deal(rng))]),
            Seen("city", rows, seat),
            photo_of("city", rows, rng.choice([seat, None])),
            photo_of("shake", shaker.shake(rng)),
        ]
    )


def pier_step(rng, state):
    if not state.pier:
        return pier.SetPier(RING)
    card = state.card or rng.choice(cards.CARDS)
    move = PierMove(rng.choice(pier_moves.open_places(state.pier)), rng.choice("NESW"))
    pushed = pier_moves.pushed(state.pier, card, move.place, move.push)[0]
    move = replace(move, inspect=rng.choice([None, *pier_moves.inspectable(pushed)]))
    if rng.random() < 0.4:
        return pier.PlayCard(state.turn, card, move)
    placed = rng.choice([state.pier, pier_moves.play(state.pier, card, move)]).placed
    other = notation.from_token(rng.choice(["M", "R2*", "R3", "B4"]))
    placed = rng.choice([placed | {rng.choice(list(placed)): other}, dict(list(placed.items())[1:]) or placed, placed])
    rows = tuple(notation.rows_json(placed))
    return rng.choice(
        [
            pier.SetPier(rows, force=rng.random() < 0.5),
            pier.TakeBack(state.turn - 1),
            pier.Draw(state.turn, card),
            pier.SetCounters((0, 1, 0, 2), momo_removed=rng.randint(0, 3)),
            pier.SetLevel(rng.choice([None, *cards.LEVELS])),
            Seen("pier", rows),
            photo_of("pier", rows),
        ]
    )


def played_at_random(rng, state, step):
    """Each state in turn. Where the app asks, any answer is given."""
    part = part_for(state.setup.game)
    for _ in range(ACTIONS_A_GAME):
        thing, before = End() if rng.random() < 0.005 else step(rng, state), state
        if isinstance(thing, Seen):
            finding = part.interpret(state, [thing])
            answers = [answer for question in finding.questions for answer in question.answers]
            state = after(state, *finding.actions, *(rng.choice(answers).actions if answers else ()))
        else:
            with suppress(TablescoreError):
                state = state.apply(thing)
                assert part.told(thing.event(state), before) if thing != End() else state.over
                if thing.TYPE == "fix":
                    assert state.rows(part.name, getattr(thing, "seat", 0)) == thing.rows
        assert all(notice.text for notice in state.changes_since(before) + state.warnings)
        yield state
    assert part.restored(as_stored(part, state)) == state and all(frame.told for frame in state.replay())


@pytest.mark.parametrize("seed", range(3))
def test_a_city_game_is_always_what_its_record_gives_from_the_start(seed):
    rng = Random(seed)
    choices = {"first": rng.choice([1, 1, 9, 14]), "starter": rng.choice([0, None]), "house_rules": ("bag", "powers")}
    setup = city_setup("ABC"[: rng.randint(1, 3)], **choices)
    for state in played_at_random(rng, after(setup.dealt(rng) if seed % 3 == 0 else setup), city_step):
        assert city_rework.reworked(state, state.setup.first) == state


@pytest.mark.parametrize("seed", range(3))
def test_a_pier_game_is_always_what_its_record_gives_from_the_start(seed):
    rng = Random(seed)
    setup = pier_setup(rng.choice([None, 2, 3]), first=rng.choice([1, 1, 3]))
    for state in played_at_random(rng, after(setup.dealt(rng) if seed % 3 == 0 else setup), pier_step):
        assert pier_rework.reworked(replace(state, steps=()), state.steps).steps == state.steps
