"""The real USE leaves nothing behind, however a run ends."""

import os
import signal
import subprocess
import sys
import time

import pytest

from use_bridge import UseShell, find_use

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

SHOP = "model Shop class Item attributes n : Integer end"
BUSY = f"""
from use_bridge import UseShell
with UseShell() as use:
    use.version()
    print("started", flush=True)
    use.check({SHOP!r}, ["context Item inv: n > 0"] * 1_000_000)
"""


@pytest.mark.parametrize("send", ["killpg", "kill"])
def test_ctrl_c_leaves_no_process_and_no_file(use_home, tmp_path, send):
    environment = {**os.environ, "TMPDIR": str(tmp_path), "HOME": str(tmp_path)}
    with subprocess.Popen(
        [sys.executable, "-c", BUSY],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert run.stdout.readline() == b"started\n"
        time.sleep(0.3)
        assert list(tmp_path.iterdir())
        getattr(os, send)(run.pid, signal.SIGINT)
    assert not list(tmp_path.iterdir())
    with pytest.raises(ProcessLookupError):
        os.killpg(run.pid, 0)


def test_a_hung_shell_is_replaced(use_home):
    with UseShell(find_use(use_home), timeout=1) as use:
        use.check(SHOP, [])
        os.kill(use._running[0]._process.pid, signal.SIGSTOP)
        hung, following = use.check(SHOP, ["context Item inv: n > 0", "context Item inv: m > 0"])
    assert (hung.valid, hung.crash) == (False, True)
    assert "did not answer" in hung.message
    assert following.category == "Undefined Operation"
