-- Runs the scenario that is named on the command line. See test_neovim_plugin.py for the notes that it starts with.
package.path = vim.fs.dirname(arg[0]) .. "/?.lua;" .. package.path
vim.o.verbose = 0 -- As in the editor; `-l` raises it, which turns silent errors into real ones.
require("user")
require("remind").setup({ cmd = vim.env.REMIND_PROGRAM })
require("scenarios")[arg[1]]()

local clients = vim.lsp.get_clients()
vim.iter(clients):each(function(client) client:stop() end)
require("user").await("the server to end", function() return #vim.lsp.get_clients() == 0 end)
