-- Runs the scenario that is named on the command line. See test_neovim_plugin.py for the notes that it starts with.
package.path = vim.fs.dirname(arg[0]) .. "/?.lua;" .. package.path
vim.o.verbose = 0 -- As in the editor. `-l` raises it, which makes some silent errors real.
local user = require("user")

local ok, problem = xpcall(function()
  require("remind").setup({ cmd = vim.env.REMIND_PROGRAM })
  vim.tbl_extend("error", require("scenarios"), require("vault"))[arg[1]]()
  -- An error in a callback stops nothing, and is only shown.
  local shown = vim.fn.execute("messages")
  assert(not shown:find("stack traceback") and not shown:find("Error"), shown)
end, debug.traceback)

vim.iter(vim.lsp.get_clients()):each(function(client) client:stop() end)
vim.wait(20000, function() return #vim.lsp.get_clients() == 0 end, 10)
if not ok or user.crash then
  io.stderr:write(problem or user.crash)
  os.exit(1)
end
