-- `:checkhealth remind`
local name = require("remind.client").name

local M = {}

local PATIENCE_MS = 10000
local INSTALL = "Run `uv tool install .` or `pipx install .` in a clone of remind-ls, or give setup() its path as `cmd`."

local function check_program(cmd)
  if type(cmd) ~= "table" then
    return
  elseif vim.fn.executable(cmd[1]) == 0 then
    return vim.health.error(cmd[1] .. " was not found", INSTALL)
  end
  local done = vim.system(vim.list_extend({ unpack(cmd) }, { "--version" }), { text = true }):wait(PATIENCE_MS)
  if done and done.code == 0 then
    vim.health.ok(("%s at %s"):format(vim.trim(done.stdout), vim.fn.exepath(cmd[1])))
  else
    vim.health.error(("%s does not run: %s"):format(cmd[1], done and done.stderr or "no answer"), INSTALL)
  end
end

local function check_workspace(client)
  vim.health.start("Workspace " .. (client.root_dir or "of single files"))
  local reply = client:request_sync("workspace/executeCommand", { command = "remind.doctor" }, PATIENCE_MS)
  if not reply then
    return vim.health.warn("The server did not answer", "It may still be compiling the notes; try again.")
  elseif reply.err then
    return vim.health.error(reply.err.message)
  end
  local reporters = { pass = vim.health.ok, warn = vim.health.warn, fail = vim.health.error }
  for _, check in ipairs(reply.result.checks) do
    reporters[check.status](("%s: %s"):format(check.name, check.detail))
  end
end

function M.check()
  vim.health.start("Plugin and server")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  elseif vim.fn.exists(":Remind") ~= 2 then
    return vim.health.error("The plugin is not set up", 'Call require("remind").setup() in init.lua.')
  end
  check_program(vim.lsp.config[name].cmd)
  local clients = vim.lsp.get_clients({ name = name })
  if #clients == 0 then
    vim.health.info("No server is running. Open a note to have its workspace checked.")
  end
  vim.iter(clients):each(check_workspace)
end

return M
