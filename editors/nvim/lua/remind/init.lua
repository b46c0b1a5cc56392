-- The plugin's whole set-up. See `:help remind`.
local M = {}

---@class remind.Options
---@field cmd? string|string[] The server's program, or its command line.
---@field settings? table The server's `remind` section.
---@field heat? boolean Whether the heat map starts switched on.
---@field completion? boolean Whether Neovim's own completion opens as you type.

---@param options? remind.Options
function M.setup(options)
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.notify("remind needs Neovim 0.11 or later", vim.log.levels.ERROR)
  end
  options = options or {}
  vim.validate("cmd", options.cmd, { "string", "table" }, true)
  vim.validate("settings", options.settings, "table", true)
  vim.validate("heat", options.heat, "boolean", true)
  vim.validate("completion", options.completion, "boolean", true)

  local command = require("remind.command")
  local overlay = require("remind.overlay")
  require("remind.client").setup(options, command.for_code_actions, overlay.refresh_all)
  overlay.setup()
  require("remind.lenses").setup()
  require("remind.writing").setup()
  require("remind.completion").setup(options.completion ~= false)
  require("remind.heat").setup(options.heat ~= false)
  vim.api.nvim_create_user_command("Remind", command.run, {
    nargs = "*",
    bang = true,
    range = true,
    complete = command.complete,
    desc = "Search, compare, summarize and roll back notes",
  })
end

return M
