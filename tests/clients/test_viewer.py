"""The example game, played by mouse and keys on a virtual screen."""

import os
import subprocess
import time

import numpy as np
import pytest


@pytest.fixture
def screen():
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1200x800x24", "-nolisten", "tcp"], stdout=subprocess.PIPE
    ) as xvfb:
        yield os.environ | {"DISPLAY": f":{int(xvfb.stdout.readline())}", "SDL_RENDER_DRIVER": "software"}
        xvfb.terminate()


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_it_draws_the_world_and_orders_agents(server, screen):
    def xdotool(words):
        return subprocess.run(["xdotool", *words.split()], env=screen, capture_output=True, check=False).returncode == 0

    folder = os.environ["SCRATCH"]
    world = server.client.create_world("tests/clients/pageant.json", id="pageant")
    world.step(20)
    command = [f"{folder}/viewer/viewer", server.url, "pageant"]
    with subprocess.Popen(command, env=screen | {"MUSTER_TOKEN": "sesame"}, cwd=folder) as viewer:
        try:
            eventually(lambda: xdotool("search --name tick.20, windowfocus --sync"))
            xdotool("mousemove 5 105 mousedown 1 mousemove 1190 695 mouseup 1 mousemove 700 400 click 3")
            eventually(lambda: world.agent(1)["order"]["to"] == [35, 15])
            assert world.agent(13)["order"]["to"] == [16, 15]
            kills = world.step(140).world["teams"][1]["dead"]
            eventually(lambda: xdotool(f"search --name tick.160,.{kills}.kills"))
            xdotool("key s key Escape")
            assert viewer.wait(60) == 0 and kills > 0
        finally:
            viewer.kill()
    blue, _, red = np.fromfile(f"{folder}/viewer.bmp", np.uint8)[-1200 * 800 * 3 :].reshape(-1, 3).T.astype(int)
    assert (blue - red > 60).sum() > 500 and (red - blue > 60).sum() > 500
