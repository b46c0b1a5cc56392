-- Each block's temperature in the sign column.
local Overlay = require("remind.overlay")

local M = {}

local PRIORITY = 4 -- Under diagnostics and git signs, which say more.
-- From the coldest. The bar's width says the same as its colour, for those who cannot tell the colours apart.
local STEPS = {
  { sign = "▏", group = "RemindCold", link = "DiagnosticHint" },
  { sign = "▎", group = "RemindWarm", link = "Comment" },
  { sign = "▌", group = "RemindHot", link = "DiagnosticWarn" },
  { sign = "▊", group = "RemindVeryHot", link = "DiagnosticError" },
}
local PINNED = { sign = "◆", group = "RemindPinned", link = "DiagnosticOk" }
local REVISED = { sign = "≈", group = "RemindRevised", link = "DiagnosticInfo" }

local function request(uri)
  return "workspace/executeCommand", { command = "remind.editor.heat", arguments = { { file = uri } } }
end

local function draw(_, heat, mark)
  for _, block in ipairs(heat.blocks) do
    for line = block.first, block.last do
      local look = line == block.first and (block.pinned and PINNED or block.revised and REVISED)
        or STEPS[block.step + 1]
      mark(line, { sign_text = look.sign, sign_hl_group = look.group, priority = PRIORITY })
    end
  end
end

local signs = Overlay.new("remind.heat", request, draw)

local function define_colours()
  for _, look in ipairs({ PINNED, REVISED, unpack(STEPS) }) do
    vim.api.nvim_set_hl(0, look.group, { link = look.link, default = true })
  end
end

function M.switch(on)
  signs:switch(on)
end

function M.setup(on)
  local group = vim.api.nvim_create_augroup("remind.heat", {})
  vim.api.nvim_create_autocmd("ColorScheme", { group = group, callback = define_colours })
  define_colours()
  signs:switch(on)
end

return M
