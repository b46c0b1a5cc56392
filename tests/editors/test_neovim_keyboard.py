"""Keys typed into a real Neovim, alone and with other plugins. The steps are in plugin/keyboard.lua.

No registry has those plugins, so their tests run only if REMIND_LS_TEST_NVIM_PLUGINS names a folder with their clones.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.editors.headless import run_headless
from tests.editors.neovim_vault import FILMS
from tests.support.data import REPOSITORY

PLUGINS = os.environ.get("REMIND_LS_TEST_NVIM_PLUGINS")
# As docs/editors.md has them.
FROM_A_FOLDER = '{ dir = clone .. "/editors/nvim", name = "remind", main = "remind", lazy = false, opts = {} }'
FROM_GIT = """{
  url = "file://" .. clone,
  config = function(plugin)
    vim.opt.runtimepath:append(plugin.dir .. "/editors/nvim")
    require("remind").setup()
  end,
  build = function(plugin) vim.cmd.helptags(vim.fn.fnameescape(plugin.dir .. "/editors/nvim/doc")) end,
}"""
# By scenario: the folders that it needs, and its spec for lazy.nvim.
OTHERS = {
    "blink": (
        ["blink.cmp"],
        '{ dir = plugins .. "/blink.cmp", event = "InsertEnter", opts = { fuzzy = { implementation = "lua" } } }',
    ),
    "cmp": (
        ["nvim-cmp", "cmp-nvim-lsp"],
        """{
          dir = plugins .. "/nvim-cmp",
          event = "InsertEnter",
          dependencies = { { dir = plugins .. "/cmp-nvim-lsp" } },
          config = function()
            local mapping = { ["<C-y>"] = require("cmp").mapping.confirm({ select = true }) }
            require("cmp").setup({ sources = { { name = "nvim_lsp" } }, mapping = mapping })
          end,
        }""",
    ),
    "snacks": (["snacks.nvim"], '{ dir = plugins .. "/snacks.nvim", lazy = false, opts = { picker = {} } }'),
    "telescope": (
        ["telescope.nvim", "plenary.nvim"],
        '{ dir = plugins .. "/telescope.nvim", lazy = true }, { dir = plugins .. "/plenary.nvim", lazy = true }',
    ),
    "fzf": (
        ["fzf-lua"],
        '{ dir = plugins .. "/fzf-lua", config = function() require("fzf-lua").register_ui_select() end }',
    ),
}


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(REPOSITORY / "editors" / "nvim", tmp_path / "remind-ls" / "editors" / "nvim")
    return tmp_path / "remind-ls"


@pytest.fixture
def type_into(vault, program, clone, tmp_path):
    nvim = program("nvim")
    vault.write({f"Reel {number}.md": "A reel.\n" for number in range(40)})  # Too many for Neovim's own list.
    vault.write(FILMS | {"Gone.md": "# Gone\n\nQuince jam.\n"}).memory.compile()
    (vault.root / "Gone.md").unlink()
    vault.memory.compile()
    vault.close()

    def run(scenario, configuration):
        init = tmp_path / "init.lua"
        init.write_text(
            f"local clone, plugins = {json.dumps(str(clone))}, {json.dumps(PLUGINS or '')}\n{configuration}"
        )
        homes = {f"XDG_{name}_HOME": str(tmp_path / name) for name in ("CONFIG", "STATE", "CACHE")}
        script = Path(__file__).with_name("plugin") / "keyboard.lua"
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        run_headless(nvim, ["-l", script, scenario, init], vault.root, homes | {"PATH": path})

    return run


def with_lazy(specs, folders=()):
    for name in ("lazy.nvim", *folders):
        if not (PLUGINS and Path(PLUGINS, name).is_dir()):
            pytest.skip(f"REMIND_LS_TEST_NVIM_PLUGINS names no folder with {name}")
    return f'vim.opt.runtimepath:prepend(plugins .. "/lazy.nvim")\nrequire("lazy").setup({{ {", ".join(specs)} }})'


def test_neovims_own_completion_opens_as_you_type(type_into):
    type_into("built_in", 'vim.opt.runtimepath:append(clone .. "/editors/nvim")\nrequire("remind").setup()')


@pytest.mark.parametrize("scenario", OTHERS)
def test_with_another_plugin(type_into, scenario):
    folders, spec = OTHERS[scenario]
    if scenario == "fzf" and not shutil.which("fzf"):
        pytest.skip("fzf is not installed")
    type_into(scenario, with_lazy([FROM_A_FOLDER, spec], folders))


def test_lazy_installs_it_from_git(type_into, clone, program):
    configuration = with_lazy([FROM_GIT])
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=A", "-c", "user.email=a@localhost", "commit", "-m", "a"],
    ):
        subprocess.run([program("git"), "-C", clone, *arguments], check=True, capture_output=True)
    type_into("installed", configuration)
