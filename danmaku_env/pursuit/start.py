"""Starting a match: the maze, the deck of spawn cells and the units."""

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import wipe
from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.streams import Stream, below, seed_stream
from danmaku_env.navigation.steps import ARROWS, is_inside, offset_of
from danmaku_env.pursuit.state import Batch, Board, Scratch
from danmaku_env.pursuit.turns import prepare

_PLAY, _MAZE, _DECK = range(3)  # the purposes of random streams


@entry_point
def start_matches(batch: Batch, scratch: Scratch, matches: Ints, seeds: Ints) -> None:
    for position in range(len(matches)):
        index = matches[position]
        board = Board(batch.matches[index], batch.units[index], batch.walls[index], batch.rules[0])
        wipe(board.match)
        board.match.seed = seeds[position]
        board.match.last_keys.fill(BUILT_IN)
        for unit in range(len(board.units)):
            board.units[unit] = batch.spawns[unit]
            prepare(board.units[unit], 0)
        if board.rules.carves_maze:
            seed_stream(board.match.stream, board.match.seed, _MAZE)
            _carve_maze(board.walls, board.match.stream, scratch.queue)
        if board.rules.deals_spawns:
            _deal_spawns(board, scratch.queue)
        seed_stream(board.match.stream, board.match.seed, _PLAY)


@compiled
def _deal_spawns(board: Board, deck: Ints) -> None:
    """A run of as many seeds as there are floor cells shares one shuffle, and each seed cuts it one card on.

    So the seed alone decides, yet within a run no unit starts on a cell twice.
    """
    cards = _list_floor(board.walls, deck)
    shuffle, cut = divmod(board.match.seed, cards)
    seed_stream(board.match.stream, shuffle, _DECK)
    for card in range(cards - 1, 0, -1):
        other = below(board.match.stream, card + 1)
        for axis in range(2):
            deck[card, axis], deck[other, axis] = deck[other, axis], deck[card, axis]
    for index in range(len(board.units)):
        card = (cut + index) % cards
        board.units[index].x, board.units[index].y = deck[card, 0], deck[card, 1]


@compiled
def _list_floor(walls: Bools, cells: Ints) -> int:
    count = 0
    for y in range(walls.shape[0]):
        for x in range(walls.shape[1]):
            if not walls[y, x]:
                cells[count, 0], cells[count, 1] = x, y
                count += 1
    return count


@compiled
def _carve_maze(walls: Bools, stream: Stream, trail: Ints) -> None:
    """Join the cells at even x and y into one tree, by a random walk that backs out of dead ends."""
    walls.fill(True)
    walls[0, 0] = False
    trail[0, 0], trail[0, 1] = 0, 0
    length = 1
    while length:
        x, y = trail[length - 1, 0], trail[length - 1, 1]
        dx, dy = offset_of(_way_to_dig(walls, stream, x, y))
        if dx == 0 and dy == 0:
            length -= 1
        else:
            walls[y + dy, x + dx] = walls[y + 2 * dy, x + 2 * dx] = False
            trail[length, 0], trail[length, 1] = x + 2 * dx, y + 2 * dy
            length += 1


@compiled
def _way_to_dig(walls: Bools, stream: Stream, x: int, y: int) -> int:
    """A random arrow towards a room that is still solid, or 0."""
    chosen, choices = 0, 0
    for arrow in ARROWS:
        dx, dy = offset_of(arrow)
        room_x, room_y = x + 2 * dx, y + 2 * dy
        if is_inside(walls, room_x, room_y) and walls[room_y, room_x]:
            choices += 1
            if below(stream, choices) == 0:
                chosen = arrow
    return chosen
