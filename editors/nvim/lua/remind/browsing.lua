-- Pickers over the whole workspace: notes, backlinks, tags and properties. Also bases.
local page = require("remind.page")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local function open_one(prompt, places, cells)
  ui.open(ui.pick(prompt, places, cells, ui.preview))
end

local function open_row(row)
  ui.open(row or task.stop())
end

local function of_row(row)
  return row.cells
end

--- Takes `--sort=NAMES` and `--columns=NAMES` out of a query.
local function arguments_in(text)
  local arguments = {}
  arguments.query = vim.trim((" " .. text):gsub("%s%-%-(%a+)[= ](%S+)", function(name, value)
    if name ~= "sort" and name ~= "columns" then
      task.fail(":Remind notes takes --sort and --columns, not --" .. name)
    end
    arguments[name] = value
    return ""
  end))
  return arguments
end

function M.notes(context, text, as_table)
  local result = context:outside_personal():call("editor.noteTable", arguments_in(text or ""))
  local title = text and "Notes: " .. words.fit(text, 60) or "Notes"
  local remark = result.remarks[2] and " · " .. result.remarks[2] or ""
  if #result.rows == 0 then
    task.stop((text and ("No note fits “%s”"):format(text) or "There are no notes") .. (remark == "" and "." or remark))
  elseif as_table then
    return page.show({ title = title, lines = page.of_table(result), keys = { { "<CR>", "open", open_row } } })
  end
  -- The path comes last, where it is not cut, so that typing finds any part of it.
  open_one(title .. remark, result.rows, function(row)
    return vim.list_extend(vim.list_slice(row.cells, 2), { row.file })
  end)
end

function M.backlinks(context, _, to_list)
  local result = context:call("editor.backlinks", { file = context:note() })
  for _, mention in ipairs(result.mentions) do
    mention.text = "(not linked) " .. mention.text
  end
  local found = vim.list_extend(result.links, result.mentions)
  if #found == 0 then
    task.stop("No note links to this one, or mentions it.")
  elseif to_list then
    return ui.list("Backlinks", found, function(one) return one.text end)
  end
  open_one("Backlinks", found, function(one) return { words.place(one), one.text } end)
end

--- `view` is "tags" or "properties".
function M.pick_name(context, view, prompt)
  local names = context:outside_personal():call("editor." .. view).names
  if #names == 0 then
    task.stop(("No note has %s."):format(view))
  end
  local function cells(one) return { words.count(one.notes, "note"), one.name } end
  return ui.pick(prompt, names, cells, function(one) return { text = table.concat(one.examples, "\n") } end).name
end

function M.tags(context, tag, to_list)
  tag = "#" .. (tag or M.pick_name(context, "tags", "Tags")):gsub("^#", "")
  local found = context:outside_personal():call("editor.tagged", { tag = tag }).uses
  if #found == 0 then
    task.stop(("No note has the tag %s."):format(tag))
  elseif to_list then
    return ui.list(tag, found, function(one) return one.text end)
  end
  open_one(tag, found, function(one) return { words.place(one), one.text } end)
end

function M.properties(context, name, as_table)
  name = name or M.pick_name(context, "properties", "Properties")
  local result = context:outside_personal():call("editor.propertyValues", { name = name })
  if #result.rows == 0 then
    task.stop(("No note has the property “%s”."):format(name))
  elseif as_table then
    return page.show({ title = name, lines = page.of_table(result), keys = { { "<CR>", "open", open_row } } })
  end
  open_one(name, result.rows, of_row)
end

local function show_base(context, arguments)
  local result = context:call("editor.baseTable", arguments)
  local function other_view()
    local view = ui.pick("View", result.views, function(name) return { name } end)
    show_base(context, vim.tbl_extend("force", arguments, { view = view }))
  end
  local keys = { { "<CR>", "open", open_row }, { "r", "run again", function() show_base(context, arguments) end } }
  keys[3] = #result.views > 1 and { "v", "another view", other_view } or nil
  local name = arguments.base:gsub("(%.base)#.*", "%1")
  local title = result.view == "" and name or name .. " · " .. result.view
  page.show({ title = title, lines = page.of_table(result), keys = keys })
end

function M.base(context, name)
  local this = context:outside_personal().buffer and context:note() or nil
  if not name then
    local bases = context:call("editor.bases", { file = this }).bases
    name = #bases > 1 and ui.pick("Base", bases, function(one) return { one } end)
      or bases[1]
      or task.stop("There is no .base file, and no base code block in this note.")
  end
  show_base(context, { base = name, file = this })
end

return M
