"""The documented set-up, in a real editor that counts characters in UTF-8."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
local function await(condition) assert(vim.wait(90000, condition, 20), "timed out") end
local function act(line, column, title)
  vim.api.nvim_win_set_cursor(0, { line, column })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title) end })
end
vim.cmd.edit("rules.ocl")
await(function() return #vim.diagnostic.get(0) == 1 end)
act(1, vim.diagnostic.get(0)[1].col, "flights")
await(function() return #vim.diagnostic.get(0) == 0 end)
act(2, 5, "Generate")
await(function() return vim.api.nvim_buf_line_count(0) == 3 end)
vim.cmd.write()
"""


def test_neovim_applies_a_fix_and_generates_from_a_comment(airport, models, endpoint, tmp_path):
    if (nvim := shutil.which("nvim")) is None:
        pytest.skip("needs Neovim 0.11 or newer")
    endpoint.respond = lambda body: "context Flight inv: self.duration > 0"
    suite = airport.with_name("rules.ocl")
    suite.write_text(
        "context Airline inv: name <> 'é😀' or flihgts->isEmpty()\n-- A flight takes time.\n", "utf-8"
    )
    (script := tmp_path / "drive.lua").write_text(SCRIPT)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        [nvim, "--clean", "-n", "-u", models.parent / "docs" / "editors" / "pathocl.lua", "-l", script],
        cwd=airport.parent,
        env=os.environ | {"PATH": path, "XDG_STATE_HOME": str(tmp_path)},
        check=True,
        timeout=240,
    )
    assert suite.read_text("utf-8").splitlines() == [
        "context Airline inv: name <> 'é😀' or flights->isEmpty()",
        "-- A flight takes time.",
        "context Flight inv: self.duration > 0",
    ]
