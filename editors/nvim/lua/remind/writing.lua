-- Starting notes, and what keeps the flow while one is written.
local client = require("remind.client")
local ui = require("remind.ui")

local M = {}

--- The server opens the note, with the cursor below its title.
local function start(context, verb, arguments)
  ui.leave_list()
  context:outside_personal():call(verb, arguments)
end

function M.today(context, date)
  start(context, "daily", { date = date })
end

function M.week(context, date)
  start(context, "daily", { date = date, period = "week" })
end

function M.month(context, date)
  start(context, "daily", { date = date, period = "month" })
end

function M.new(context, name)
  name = name or ui.input("Name: ")
  local templates = context:outside_personal():call("editor.templates", vim.empty_dict()).templates
  local none = {}
  local template = #templates > 0
    and ui.pick("Template", { none, unpack(templates) }, function(one) return { one == none and "(the usual one)" or one } end)
  start(context, "new", { name = name, template = template ~= none and template or nil })
end

function M.capture(context, text)
  local result = context:outside_personal():call("daily", { add = text or context.selection or ui.input("Add to today: ") })
  ui.done("Added to " .. result.file, result)
end

local function follow_in_a_split()
  vim.cmd.split()
  vim.lsp.buf.definition()
end

local TAG_KEYS = {
  [vim.lsp.buf.definition] = { "<C-]>", "g<C-]>", "g]" },
  [follow_in_a_split] = { "<C-w>]", "<C-w><C-]>" },
}

--- As a tag, a link to an unwritten note would be an error, although the server offers to create it.
local function follow_links_as_definitions(event)
  local attached = vim.lsp.get_client_by_id(event.data.client_id)
  for follow, keys in pairs(attached and attached.name == client.name and TAG_KEYS or {}) do
    for _, key in ipairs(keys) do
      if vim.api.nvim_buf_call(event.buf, function() return vim.fn.maparg(key, "n") == "" end) then
        vim.keymap.set("n", key, follow, { buffer = event.buf, desc = "Follow the link" })
      end
    end
  end
end

function M.setup()
  local group = vim.api.nvim_create_augroup("remind.writing", {})
  vim.api.nvim_create_autocmd("LspAttach", { group = group, callback = follow_links_as_definitions })
end

return M
