-- Run by test_neovim.py, with the README's lines as the whole configuration.
dofile(arg[1])

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "timed out waiting for " .. what)
end

local function put_cursor_on(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V" .. text) > 0, text)
end

vim.cmd.edit("day.md")
local day = vim.api.nvim_get_current_buf()
await("the server", function() return #vim.lsp.get_clients({ bufnr = day }) > 0 end)
local client = vim.lsp.get_clients({ bufnr = day })[1]

local function command(name, arguments)
  local reply = client:request_sync("workspace/executeCommand", { command = name, arguments = { arguments } }, 30000)
  return assert(reply.result, vim.inspect(reply))
end

local seen = {}
vim.api.nvim_buf_set_lines(day, 2, 2, false, { "🎉 今天 unsaved quinces, see [[plan#Budget]]", "" })
put_cursor_on("Budget")
vim.lsp.buf.hover()
await("the hover", function() return vim.b[day].lsp_floating_preview end)
local window = vim.b[day].lsp_floating_preview
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "\n")
vim.api.nvim_win_close(window, true)

vim.lsp.buf.definition()
await("the jump", function() return vim.api.nvim_get_current_buf() ~= day end)
seen.definition = { vim.fn.expand("%:t"), vim.api.nvim_get_current_line() }

await("a cold hint", function() return #vim.diagnostic.get(0) > 0 end)
local hint = vim.diagnostic.get(0)[1]
seen.hint = { hint.code, hint.severity == vim.diagnostic.severity.HINT, vim.fn.getline(hint.lnum + 1) }

local hit = command("remind.search", { query = "quinces" }).hits[1]
seen.search = { hit.file, hit.line }

command("remind.summarize", { node_id = hint.user_data.lsp.data.node_id, summary = "Trays go out.", apply = true })
seen.summarised = vim.fn.getline("$")
await("the hint to go", function() return #vim.diagnostic.get(0) == 0 end)
vim.cmd.undo()
seen.undone = vim.fn.getline("$")

client:stop()
await("the server to end", function() return client:is_stopped() end)
vim.fn.writefile({ vim.json.encode(seen) }, arg[2])
