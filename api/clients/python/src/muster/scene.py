"""A scene is all that there is to draw, kept from a stream's frames of version 2."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .transport import Json

LIVES = ("ACTIVE", "HIDDEN", "APPEARING", "CORPSE")
ANIMATIONS = ("IDLE", "MOVE", "SLEEPING", "BEING_HIT", "FALLING", "ATTACKING", "APPEARING", "MONTAGE", "DYING")

_LOOPING = [ANIMATIONS.index(name) for name in ("IDLE", "MOVE", "SLEEPING", "FALLING")]
_COLUMNS = {
    "agents": "x y z facing team archetype life health shield debuffs animation clip clipTick clipMilliseconds",
    "statuses": "stacks",
    "projectiles": "x y z vx vy vz team archetype",
    "configs": "",
    "hosts": "x y z facing config spawnTick ownerId attachToId projectileId launchSpeed",
}
_PER_METRE = _PER_TURN = _IDS_PER_AGENT = 256
_FULL_SHARE = 255
_LAST_DIGIT_ZERO, _OTHER_DIGIT_ZERO, _DIGIT_BITS = ord("("), ord("]"), 5

Numbers = NDArray[np.int64]
Rows = NDArray[np.void]


def _read_numbers(text: str) -> Numbers:
    letters = np.frombuffer(text.encode("ascii"), np.uint8).astype(np.int64)
    is_last = letters < _OTHER_DIGIT_ZERO
    ends = np.flatnonzero(is_last) + 1
    starts = np.concatenate([[0], ends[:-1]])
    places = np.arange(len(letters)) - np.repeat(starts, ends - starts)
    digits = letters - np.where(is_last, _LAST_DIGIT_ZERO, _OTHER_DIGIT_ZERO)
    numbers: Numbers = np.add.reduceat(digits << (_DIGIT_BITS * places), starts)
    return numbers


def _split_ids(numbers: Numbers) -> tuple[Numbers, Numbers]:
    """Returns the first list of ids, and the numbers after it."""
    return np.cumsum(numbers[1 : numbers[0] + 1]), numbers[numbers[0] + 1 :]


def _read_changes(numbers: Numbers, count: int) -> Numbers:
    """No run of unchanged cells crosses a column's end, so all columns are read as one."""
    is_run = numbers % 2 == 1
    spans = np.where(is_run, numbers // 2 + 1, 1)
    if spans.sum() < count:
        raise ValueError("the frame does not fit the scene; open the stream again")
    return np.repeat(np.where(is_run, 0, (numbers // 4 + 1) * (1 - (numbers & 2))), spans)[:count]


def _rows(**columns: Any) -> Rows:
    rows = np.empty(len(columns["id"]), [(name, values.dtype) for name, values in columns.items()])
    for name, values in columns.items():
        rows[name] = values
    return rows


class Table:
    """The whole numbers of one table, by rising id."""

    def __init__(self, columns: list[str]) -> None:
        self._columns = columns
        self.ids = self.entered = self.left = np.empty(0, np.int64)
        self._cells = self._before = np.empty((len(columns), 0), np.int64)

    def __getitem__(self, column: str) -> Numbers:
        cells: Numbers = self._cells[self._columns.index(column)]
        return cells

    def change(self, column: str) -> Numbers:
        """How each cell differs from the frame before. It is 0 for a newcomer."""
        change: Numbers = self[column] - self._before[self._columns.index(column)]
        return change

    def read(self, text: str, is_key: bool, may_match: bool) -> None:
        left, numbers = _split_ids(_read_numbers(text))
        entered, numbers = _split_ids(numbers)
        ids = entered if is_key else np.union1d(self.ids[~np.isin(self.ids, left)], entered)
        is_old, stays = np.isin(ids, self.ids) & may_match, np.isin(self.ids, ids) & may_match
        cells = _read_changes(numbers, len(self._columns) * len(ids)).reshape(len(self._columns), len(ids))
        before = cells.copy()
        before[:, is_old] = self._cells[:, stays]
        if not is_key:
            cells[:, is_old] += self._cells[:, stays]
        self.entered, self.left = ids[~is_old], self.ids[~stays]
        self.ids, self._cells, self._before = ids, cells, before


class Scene:
    """`agents`, `projectiles` and `hosts` give structured arrays by rising id, in metres and radians. They take a
    tick, which may have a fraction. Places and facings then lie between those of the last two frames."""

    def __init__(self) -> None:
        self.tables = {name: Table(columns.split()) for name, columns in _COLUMNS.items()}
        """Each has the ids that `entered` and `left` with the latest frame. After a reset an id is in both."""
        self.configs: dict[int, Json] = {}
        self.tick = self.earlier_tick = -1
        self.tick_rate = 1
        self.terrain_revision = 0
        self.area: list[float] = []
        self.archetype_names: list[str] = []
        self.status_names: list[str] = []
        self.is_too_crowded = False
        """The area holds more than `max_frame_agents`, so the scene is empty."""
        self._is_stale = True

    def apply(self, message: Mapping[str, Any]) -> bool:
        """Give it every message of the stream. It returns whether that was a frame."""
        self._is_stale |= message["type"] == "resync"
        if message["type"] != "frame":
            return False
        if message["version"] != 2:
            raise ValueError("a scene needs frames of version 2; give frame_version=2")
        is_key = message["since"] is None
        if not is_key and (self._is_stale or message["since"] != self.tick):
            raise ValueError("the frame does not follow the scene's last; give the scene every message")
        for name, table in self.tables.items():
            table.read(message[name], is_key, may_match=not self._is_stale)
        ids = self.tables["configs"].ids
        known = self.configs | dict(
            zip(ids if is_key else self.tables["configs"].entered, message["newConfigs"], strict=True)
        )
        self.configs = {config_id: known[config_id] for config_id in ids.tolist()}
        self.earlier_tick, self._is_stale = message["tick"] if self._is_stale else self.tick, False
        self.tick, self.area, self.terrain_revision = message["tick"], message["area"], message["terrainRevision"]
        self.tick_rate = message.get("tickRate", self.tick_rate)
        self.archetype_names = message.get("archetypeNames", self.archetype_names)
        self.status_names = message.get("statusNames", self.status_names)
        self.is_too_crowded = "density" in message
        return True

    def _lag(self, tick: float) -> float:
        return max(min(self.tick - tick, self.tick - self.earlier_tick), 0)

    def _pose(self, table: Table, tick: float) -> dict[str, NDArray[Any]]:
        share = self._lag(tick) / max(self.tick - self.earlier_tick, 1)
        shorter_turn = (table.change("facing") + _PER_TURN // 2) % _PER_TURN - _PER_TURN // 2
        place = {axis: (table[axis] - table.change(axis) * share) / _PER_METRE for axis in "xyz"}
        return place | {"facing": (table["facing"] - shorter_turn * share) * 2 * np.pi / _PER_TURN}

    def agents(self, tick: float | None = None) -> Rows:
        """`life` and `animation` index LIVES and ANIMATIONS. `health`, `shield` and `progress` go from 0 to 1."""
        table, tick = self.tables["agents"], self.tick if tick is None else tick
        seconds = np.maximum(tick - table["clipTick"], 0) / self.tick_rate
        plays = seconds * 1000 / np.maximum(table["clipMilliseconds"], 1)
        return _rows(
            id=table.ids,
            **{name: table[name] for name in ("team", "archetype", "life", "animation", "clip")},
            **self._pose(table, tick),
            **{name: table[name] / _FULL_SHARE for name in ("health", "shield")},
            **{
                name: table["debuffs"] >> bit & 1 == 1
                for bit, name in enumerate(("isLaunched", "isSlowed", "hasDamageOverTime"))
            },
            progress=np.where(np.isin(table["animation"], _LOOPING), plays % 1, np.minimum(plays, 1)),
        )

    def statuses(self) -> Rows:
        """A row for each status that an agent has. `id` is the agent's, and `status` indexes `status_names`."""
        table = self.tables["statuses"]
        return _rows(id=table.ids // _IDS_PER_AGENT, status=table.ids % _IDS_PER_AGENT, stacks=table["stacks"])

    def projectiles(self, tick: float | None = None) -> Rows:
        """Each is traced back along its velocity, since under fog its id only numbers the list."""
        table, seconds = self.tables["projectiles"], 0 if tick is None else self._lag(tick) / self.tick_rate
        return _rows(
            id=table.ids,
            team=table["team"],
            archetype=table["archetype"],
            **{axis: (table[axis] - table[f"v{axis}"] * seconds) / _PER_METRE for axis in "xyz"},
            **{f"v{axis}": table[f"v{axis}"] / _PER_METRE for axis in "xyz"},
        )

    def hosts(self, tick: float | None = None) -> Rows:
        """`config` is a key of `configs`. The place has its translation, and its rotation comes on top of `facing`."""
        table, tick = self.tables["hosts"], self.tick if tick is None else tick
        return _rows(
            id=table.ids,
            config=self.tables["configs"].ids[table["config"]],
            **self._pose(table, tick),
            age=(tick - table["spawnTick"]) / self.tick_rate,
            **{name: table[name] for name in ("ownerId", "attachToId", "projectileId")},
            launchSpeed=table["launchSpeed"] / _PER_METRE,
        )
