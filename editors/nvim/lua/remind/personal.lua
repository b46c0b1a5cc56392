-- MEMORY.md and USER.md. Once open they are ordinary notes, and the server gives them their lens.
local ui = require("remind.ui")

local M = {}

function M.personal(context)
  local files = context:call("openPersonal", { show = false }).files
  vim.cmd("tab split")
  ui.open(files[1])
  vim.cmd("rightbelow vsplit")
  ui.open(files[2])
  vim.cmd.wincmd("p")
end

return M
