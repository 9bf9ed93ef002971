"""What boards and a drop, from one photo or a person's word, mean for a game of Shake That City."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.city import notation, shaker
from scoring.city.board import BARE, Bonus, City
from scoring.city.moves import CityMove
from scoring.city.pieces import EMPTY, ROUNDS, SIZE
from scoring.city.shaker import Drop
from scoring.errors import BadInput, IllegalMove, Phrase
from table.city import inference
from table.city.actions import Lay, SetBoard, SetBonus, SetDrop, SetFlipped
from table.city.seating import seated
from table.city.state import CityState
from table.city.steps import Kind, differences
from table.model import Action, Rows
from table.seen import Answer, Finding, Option, Seen, asking, judge, keep_anyway, once_confirmed, yes
from vision.reading import DECISIVE, FITS

NEW_DROP = 3  # cubes that must differ; fewer is the old drop in another light
UNCHANGED = 0.2  # the chance above which a cell may still be as it was
_DROPS_TRIED = 6


def interpret(state: CityState, seen: Sequence[Seen], correcting: bool = False) -> Finding:
    """See `GamePart.interpret`."""
    boards, quarters = seated(state, [_tidied(thing) for thing in seen if thing.subject == "city"])
    drop = next((_tidied(thing).turned(quarters) for thing in seen if thing.subject == "shake"), None)
    if correcting:
        return _corrections(state, boards, drop)
    found = Finding()

    def add(finding: Finding) -> None:
        nonlocal found, state
        found += finding
        for action in finding.actions:
            state = state.apply(action)

    # Boards that the record already explains come first, as they may close the round before a new drop's.
    whose = {board.seat: board for board in boards if board.seat is not None}
    for seat in state.order(state.round):
        if seat in whose and (state.drop or seat in state.boards_missing):
            finding = _board(state, seat, whose[seat])
            if not finding.questions:
                add(finding)
                del whose[seat]
    if drop:
        add(_drop(state, drop, whose))
    if not found.questions:  # with the drop in doubt, so is every move
        number = state.round
        for seat in (seat for seat in state.order(number) if seat in whose):
            add(_board(state, seat, whose[seat]))
        if len(boards) == len(state.seats) and state.round == number:
            add(_passes(state, whose))
    for board in boards:
        add(_whose(state, board) if board.seat is None else _flipped(state, board.seat, board))
    add(_goals(state, boards))
    return found


def _tidied(thing: Seen) -> Seen:
    parse = notation.parse_cubes if thing.subject == "shake" else notation.parse_rows
    return replace(thing, rows=parse(thing.rows))


def _corrections(state: CityState, boards: Sequence[Seen], drop: Seen | None) -> Finding:
    found = _checked_drop(state, drop, SetDrop(state.drop_round, tuple(drop.rows), replace=True)) if drop else Finding()
    for board in boards:
        if board.seat is None:
            raise BadInput("Whose board is this?")
        found += Finding((SetBoard(board.seat, tuple(board.rows)),))
    return found


def _checked_drop(state: CityState, seen: Seen, action: SetDrop) -> Finding:
    try:
        state.apply(action)
    except BadInput as error:
        return asking(seen, error.phrase, keep_anyway(replace(action, force=True)))
    return Finding((action,))


def _is_old(state: CityState, seen: Seen) -> bool:
    """Whether these cubes are the latest drop on record, still lying there."""
    old = "".join(state.rows("shake"))
    differing = sum(a != b for a, b in zip(old, "".join(seen.rows), strict=False))
    return bool(old) and differing < (NEW_DROP if seen.reading else 1)


def _drop(state: CityState, seen: Seen, boards: dict[int, Seen]) -> Finding:
    if state.over or state.setup.deals or _is_old(state, seen):
        return Finding()
    begun = any(step.kind == Kind.MOVE and step.round == state.round for step in state.steps)
    number = state.round + 1 if state.drop and begun else state.round
    if number > ROUNDS or number in state.drops:
        number = min(number, ROUNDS)
        answer = yes(SetDrop(number, tuple(seen.rows), replace=True, force=True))
        return asking(
            seen, Phrase("Is this the drop of round {round}, in place of the one on record?", round=number), answer
        )
    rows = _likeliest_drop(state, seen, number, boards) if seen.unsure else tuple(seen.rows)
    if not rows:
        return asking(seen, Phrase("Is this the drop?"), yes(SetDrop(number, tuple(seen.rows), force=True)))
    return _checked_drop(state, seen, SetDrop(number, rows))


def _likeliest_drop(state: CityState, seen: Seen, number: int, boards: dict[int, Seen]) -> Drop | None:
    """A doubtful drop, if the shaker's contents and the tiles that were laid leave no doubt."""
    assert seen.reading
    rated = []
    for rows, likelihood in inference.likely_drops(seen.reading, _DROPS_TRIED):
        if not shaker.surplus(rows, state.most_cubes(number)):
            after = state.apply(SetDrop(number, rows))
            read = ((seat, board.reading) for seat, board in boards.items() if board.reading)
            likelihood += sum(judge(reading, inference.options(after, seat)).likelihood for seat, reading in read)
            rated.append((likelihood, rows))
    rated.sort(reverse=True)
    return rated[0][1] if len(rated) > 1 and rated[0][0] - rated[1][0] > DECISIVE else None


def _board(state: CityState, seat: int, seen: Seen) -> Finding:
    is_this_it = Phrase("Is this {name}'s board?", name=state.setup.name(seat))
    if seat in state.boards_missing:
        action = SetBoard(seat, tuple(seen.rows))
        return asking(seen, is_this_it, yes(action)) if seen.unsure else Finding((action,))
    options = inference.options(state, seat)
    if option := _shown(seen, options):
        return _taking(state, seat, seen, option)
    seen = _with_recorded_tiles(seen, state.cities[seat])
    finding = _exactly(state, seat, seen)
    return once_confirmed(finding, seen, is_this_it) if seen.unsure else finding


def _shown(seen: Seen, options: Sequence[Option]) -> Option | None:
    """The option that was seen beyond doubt. The first is the board as it stands."""
    if not seen.reading:
        tiles = differences(BARE, seen.rows)
        return next((option for option in options if option.tokens == tiles), None)
    verdict, now, chances = judge(seen.reading, options), options[0].tokens, seen.reading.chances
    # Half a move is no option, so each tile that changes must show by itself.
    changed = {cell for cell, _ in verdict.option.tokens.items() ^ now.items()}
    each_shows = all(chances[cell].get(now.get(cell, EMPTY), 0) < UNCHANGED for cell in changed)
    # With no drop to say what may have been laid, or with cells hidden, a board that might be unchanged need not be.
    hides_a_move = not changed and any(cell not in now for cell in seen.unsure if seen.rows[cell[0]][cell[1]] != EMPTY)
    hidden = seen.reading.covered - now.keys()
    return verdict.option if verdict.sure and each_shows and not hides_a_move and not hidden else None


def _taking(state: CityState, seat: int, seen: Seen, option: Option) -> Finding:
    if not option.undoes:
        return Finding(option.actions)
    name = state.setup.name(seat)
    if len(option.actions) == 1:
        return asking(seen, Phrase("Has {name} taken the last move back?", name=name), yes(*option.actions))
    return asking(seen, Phrase("Has {name} changed the last move?", name=name), yes(*option.actions))


def _with_recorded_tiles(seen: Seen, recorded: City) -> Seen:
    """Tiles never move, so the record settles a doubt wherever it has one that the photo allows."""
    if not seen.reading:
        return seen
    reading = seen.reading
    settled = {
        cell: letter
        for cell, letter in differences(BARE, recorded.rows).items()
        if cell in seen.unsure or reading.chances[cell].get(letter, 0) >= FITS
    }
    rows = City(tuple(seen.rows)).changed(settled).rows
    unsure = [cell for cell in reading.unsure if cell not in settled]
    return replace(
        seen, rows=rows, reading=replace(reading, unsure=unsure, covered=reading.covered.difference(settled))
    )


def _exactly(state: CityState, seat: int, seen: Seen) -> Finding:
    """The move that gives exactly these rows; else a question that names the rule in the way."""
    rows, name = tuple(seen.rows), state.setup.name(seat)
    if rows == state.cities[seat].rows:
        return Finding()
    try:
        action = inference.laid(state, seat, rows)
    except IllegalMove as error:
        text = Phrase("{name}'s board: {reason}", name=name, reason=error.phrase)
        return asking(seen, text, keep_anyway(_kept(state, seat, rows)))
    if isinstance(action, Lay) and action.round > state.round:  # recording it would pass for those still to play
        return asking(
            seen, Phrase("Has {name} already played round {round}?", name=name, round=action.round), yes(action)
        )
    return Finding((action,))


def _kept(state: CityState, seat: int, rows: Rows) -> Action:
    """Takes a board that breaks the rules: as a correction if earlier moves can explain it, or else as the move."""
    traced = state.apply(SetBoard(seat, rows))
    move, number = inference.nearest_move(state.cities[seat].rows, rows), inference.next_round(state, seat)
    unexplained = any(step.kind == Kind.FIX and step not in state.steps for step in traced.steps)
    if unexplained and move.type and number == state.round:
        return Lay(number, seat, move, force=True, rows=rows)
    return SetBoard(seat, rows)


def _passes(state: CityState, boards: dict[int, Seen]) -> Finding:
    """With no drop to judge by, only its player knows whether a board that got no tiles had room for any."""
    found = Finding()
    if not state.drop and len(state.waiting) < len(state.seats):
        for seat in state.waiting:
            if seat in boards and _board(state, seat, boards[seat]) == Finding():
                text = Phrase("Did {name} pass in round {round}?", name=state.setup.name(seat), round=state.round)
                found += asking(boards[seat], text, yes(Lay(state.round, seat, CityMove())))
    return found


def _whose(state: CityState, seen: Seen) -> Finding:
    answers = []
    for seat in state.seats:
        if actions := _board(state, seat, replace(seen, seat=seat)).actions:
            answers.append(Answer(state.setup.name(seat), actions))
    if any(tuple(seen.rows) == city.rows for city in state.cities):
        return Finding()
    return asking(seen, Phrase("Whose board is this?"), *answers)


def _flipped(state: CityState, seat: int, seen: Seen) -> Finding:
    """A face that this photo does not show stays as it was last seen."""
    if not seen.reading or not seen.reading.flipped:
        return Finding()
    shown = seen.reading.flipped
    faces = tuple(old if new is None else new for old, new in zip(state.faces[seat], shown, strict=True))
    return Finding((SetFlipped(seat, faces),)) if faces != state.faces[seat] else Finding()


def _goals(state: CityState, boards: Sequence[Seen]) -> Finding:
    """Goals that are not known yet, where the boards that show them agree."""
    known = state.setup.bonus.goals if state.setup.bonus else (None,) * (2 * SIZE)
    read = [board.reading.goals for board in boards if board.reading and board.reading.goals]
    shown = [{goals[line] for goals in read} - {None} for line in range(len(known))]
    goals = tuple(goal or (seen.pop() if len(seen) == 1 else None) for goal, seen in zip(known, shown, strict=True))
    return Finding((SetBonus(Bonus(goals[:SIZE], goals[SIZE:])),)) if goals != known else Finding()
