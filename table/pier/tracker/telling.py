"""The tracker of Pier 1: from all the evidence to the likeliest game, with its doubts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scoring.fields import Json, Place
from scoring.pier import cards, cards_check, moves, notation
from scoring.pier.moves import PierMove
from scoring.pier.position import Pier, north_west, step, trimmed
from scoring.pier.settings import PierSettings
from table.pier import rework
from table.pier.setup import PierSetup
from table.pier.state import PierState, Step
from table.pier.tracker import doubts, following, histories, past
from table.pier.tracker.histories import History
from table.tracker.doubts import About, Doubt
from table.tracker.evidence import Evidence, Picture, Said, Sighting, ending, last_said, timed

_EVERY_CARD = cards.LEVELS[-1]  # the level whose deck is assumed while the real one is unknown


def _as_evidence(base: PierState) -> Iterator[Evidence]:
    """What tells the record so far: a ring that the app dealt, or a game of an earlier release, which kept none."""
    for played in base.steps:
        if played.before and played.card and played.move and not played.fault:
            rows = notation.rows_json(played.before.placed)
            yield Said("move", {"rows": rows, "card": played.card, "move": played.move.to_json()})
        elif played.placed or played.move:
            yield Picture((Sighting("pier", (1, 1), notation.to_tokens(played.after.placed)),))
    if (pier := base.pier) and (pier.inspected or pier.momo_removed or pier.points):
        had_a_score_board = base.markers_known and (any(pier.markers) or pier.points or not pier.inspected)
        known = {"markers": list(pier.markers), "points": pier.points} if had_a_score_board else {}
        yield Said("counters", known | {"momo_removed": pier.momo_removed})
    if base.drawn:
        yield Said("draw", base.drawn)
    if base.pier and base.over:
        yield Said("end", "cut short" if base.cut_short else "complete")


def _counted_from(corner: Place, move: PierMove) -> PierMove:
    remove, inspect = (place and step(place, corner, -1) for place in (move.remove, move.inspect))
    return PierMove(step(move.place, corner, -1), move.push, remove, inspect)


def _with_the_past_guessed(history: History) -> History:
    """With the counters that the unseen turns most probably earned, in place of those that nobody has told us."""
    turns = list(history.turns)
    for n, played in enumerate(turns):
        if not played.markers_known and played.card and played.move and n:
            turns[n] = replace(played, after=moves.play(turns[n - 1].after, played.card, played.move))
        elif not played.markers_known:
            markers, points = past.likeliest_counters(played.after)
            turns[n] = replace(played, after=replace(played.after, markers=markers, points=points))
    return replace(history, turns=tuple(replace(played, markers_known=True) for played in turns))


def _steps(setup: PierSetup, history: History) -> tuple[Step, ...]:
    steps = list[Step]()
    before = None
    for played in history.turns:
        after = played.after.with_cards(trimmed(played.after.placed))
        if before and played.move:
            record = Step(played.card, _counted_from(north_west(before.cards), played.move))
        else:
            record = Step(placed=after.placed, fault=played.card is not None)
        steps.append(rework.following(setup, steps[-1] if steps else None, record, after, played.markers_known))
        before = played.after
    return tuple(steps)


def _fits_the_tracks(pier: Pier) -> bool:
    """Markers that were entered on other tracks may lie past the end of these."""
    return pier.tracks.stand_in or all(
        m <= len(track) for m, track in zip(pier.markers, pier.tracks.spaces, strict=True)
    )


def _ended(state: PierState, cause: str, momo_said: bool) -> tuple[PierState, bool]:
    """The state once play is over, and whether that is only a guess. The cards tell how many MOMO were found."""
    pier = state.steps[-1].after
    last = state.steps[-1]
    found = cards_check.momo_found(pier, state.setup.settings.deck)
    if cause == "cut short":
        return replace(state, stopped=True, cut_short=not state.over), False
    if found is not None and found > pier.momo_removed and not momo_said:
        counters: Json = {"momo_removed": found}
        more = rework.following(
            state.setup, last, Step(counters=counters), replace(pier, **counters), state.markers_known
        )
        return replace(state, steps=(*state.steps, more), stopped=True), cause == "cleared"
    return replace(state, stopped=cause != "cleared"), False


def _may_be_half_made(last: Step) -> bool:
    """Whether a turn's push still allows an inspector to be put on, or a MOMO to be found."""
    if not (last.before and last.card and (move := last.move)) or move.inspect or last.fault:
        return False
    same_push = (turn for turn in moves.turns_at(last.before, last.card, move.place) if turn.push == move.push)
    return any(turn != move and move.remove in (None, turn.remove) for turn in same_push)


def tell(base: PierState, evidence: Sequence[Evidence]) -> PierState:
    """See `GamePart.tell`."""
    given = last_said(evidence, "settings")
    settings = PierSettings.parse(given) if given else base.setup.settings
    setup = replace(base.setup, settings=settings, level=last_said(evidence, "level", base.setup.level), first=1)
    level = _EVERY_CARD if setup.level is None else setup.level
    deck = cards.level_cards(level, settings.deck)
    all_evidence = timed(list(_as_evidence(base)), evidence)
    followed = following.follow(deck, cards.RING + cards.level_turns(level, settings.deck), all_evidence)
    typed = last_said(evidence, "total", seat=0)
    end = ending(all_evidence)
    if not followed.courses:
        stopped = typed is not None or bool(end and end.cause == "cut short")
        return rework.scored(
            PierState(setup=setup, ids=(0,), stopped=stopped, cut_short=stopped and typed is None), typed
        )

    empty = Pier({}, tracks=settings.tracks, rules=settings.rules)
    found = histories.likeliest(followed.courses, empty, deck, settings.deck_is_stand_in, followed.spares)
    best = found[0]
    # With the practice set, a camera that joined late makes up the markers too, and says so.
    guessed = setup.practice and setup.automatic and not best.turns[-1].markers_known
    steps = _steps(setup, _with_the_past_guessed(best) if guessed else best)
    state = PierState(
        setup=replace(setup, first=steps[0].next_turn),
        ids=(0,),
        steps=steps,
        drawn=best.course.drawn,
        markers_known=guessed or (best.turns[-1].markers_known and _fits_the_tracks(best.pier)),
        shots={0: followed.shot.counted_from(north_west(best.course.layout))} if followed.shot else {},
    )
    if end:
        momo_said = any("momo_removed" in said and turns >= len(best.turns) for turns, said in best.course.counters)
        state, end_is_guessed = _ended(rework.scored(state), end.cause, momo_said)
        guessed |= end_is_guessed
    state = rework.scored(state, typed)
    last_picture = max((time for time, one in all_evidence if isinstance(one, Picture)), default=-1)
    checked = any(isinstance(one, Said) and one.field == "board" for time, one in all_evidence if time > last_picture)
    open_doubts = doubts.of(found, followed, state.over, checked)
    if guessed and not any(doubt.about == About.MARKERS for doubt in open_doubts):
        open_doubts.append(Doubt(About.MARKERS, 0, lasted=state.over))
    watched = any(isinstance(one, Picture) and one.steady for one in evidence)
    if watched and state.over and not (end or checked) and _may_be_half_made(state.steps[-1]):
        open_doubts.append(Doubt(About.MARKERS, 0))  # until the camera sees more, or says that it has stopped looking
    one_short = state.stopped and not state.cut_short and state.turn == state.last
    if one_short and not checked and not any(doubt.about == About.PLACES for doubt in open_doubts):
        open_doubts.append(Doubt(About.PLACES, 0, lasted=True))  # a card may have been missed
    return replace(state, doubts=tuple(open_doubts) if typed is None else ())
