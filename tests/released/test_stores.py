"""What a release stored opens whole: a data folder after a clean stop, one after a crash, and a database."""

import pytest
import stores
from program import serve
from recording import recordings, without_additions

pytestmark = [
    pytest.mark.parametrize("store", ["stopped", "killed", "postgres"]),
    pytest.mark.parametrize("recording", recordings(), ids=str),
]


def assert_as_recorded(measure, server, expected):
    recorded = expected[measure.__name__]
    actual = measure(server, expected["manifest"])
    assert actual.keys() == recorded.keys()
    assert without_additions(actual, recorded) == recorded


@pytest.fixture
def expected(recording, store):
    return recording.read(f"{store}/expected.json")


@pytest.fixture
def data(recording, store):
    with recording.restore(store) as data:
        yield data


def test_the_past_is_whole_and_stays_so_after_a_restart(program, data, expected, tmp_path):
    for _ in range(2):
        with serve(program, data) as server:
            for reading in stores.READINGS:
                assert_as_recorded(reading, server, expected)
            stores.verify_replays(program, server, expected["manifest"], tmp_path)


def test_a_retried_request_gets_its_stored_reply_and_changes_nothing(program, data, expected):
    replies = [receipt["reply"] for receipt in expected["manifest"]["receipts"]]
    with serve(program, data) as server:
        assert without_additions(stores.retry_requests(server, expected["manifest"]), replies) == replies
        assert_as_recorded(stores.worlds, server, expected)


def test_each_world_goes_on_with_the_released_bits(program, data, expected):
    with serve(program, data) as server:
        assert stores.futures(server, expected["manifest"]) == expected["futures"]
