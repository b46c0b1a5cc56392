-- `:Remind`: its subcommands, their arguments and their completion.
local Context = require("remind.context")
local task = require("remind.task")
local ui = require("remind.ui")

local M = {}

local SCOPES = { "block", "note", "workspace" }
local TIMES = { "today", "yesterday", "monday" }

-- Each is the function of that name in `module`. It takes one of `choices`, or any `text`, or nothing. The first choice
-- is the default, unless the function `decides`. A time may follow the choices that are `timed`.
local SUBCOMMANDS = {
  { "search", "Find blocks by their words", module = "finding", text = {} },
  { "notes", "Find notes by name or property", module = "browsing", text = {} },
  { "backlinks", "List the links to this note", module = "browsing" },
  { "tags", "Find notes by tag", module = "browsing", text = {} },
  { "properties", "Find notes by a property's value", module = "browsing", text = {} },
  { "base", "Show a base's table", module = "browsing", text = {} },
  { "similar", "Find unlinked notes like this block", module = "finding" },
  { "related", "List what links to or from this block", module = "finding", choices = { "both", "in", "out" } },
  { "tree", "List this note's blocks with their temperature", module = "finding", choices = { "note", "workspace" } },
  { "cold", "Review what has gone cold", module = "cold", choices = { "review", "open", "workspace" }, decides = true },
  { "today", "Open today's note", module = "writing", text = { "yesterday", "tomorrow" } },
  { "week", "Open this week's note", module = "writing", text = { "last", "next" } },
  { "month", "Open this month's note", module = "writing", text = { "last", "next" } },
  { "new", "Make a note", module = "writing", text = {} },
  { "capture", "Add a line to today's note", module = "writing", text = {} },
  { "merge", "Merge this note into another", module = "reshaping", text = {} },
  { "rename-property", "Rename a property in every note", module = "reshaping", text = {} },
  { "pin", "Keep this block from cooling", module = "pinning" },
  { "unpin", "Let this block cool again", module = "pinning" },
  { "pinned", "List what is pinned", module = "pinning" },
  { "summarize", "Shorten this block or section", module = "summarize" },
  { "review", "Accept or undo what agents changed", module = "review" },
  { "delta", "See what changed since a time or a snapshot", module = "changes", text = TIMES },
  { "show", "See this note as it was", module = "past", text = TIMES },
  { "history", "See earlier versions", module = "changes", choices = SCOPES },
  { "rollback", "Go back to an earlier version", module = "rollback", choices = SCOPES, decides = true, timed = SCOPES },
  { "restore", "Put back deleted text", module = "past", text = {} },
  { "remember", "Keep a line or the selection as an episode", module = "episodes", text = {} },
  { "recall", "Find concepts and episodes", module = "episodes", text = {} },
  { "consolidate", "Turn new episodes into concepts", module = "episodes" },
  { "task", "Add a task", module = "tasks", text = {} },
  { "tasks", "List tasks and checkboxes", module = "tasks", choices = { "open", "ready", "all", "notes", "due" }, timed = { "due" } },
  { "tick", "Tick this checkbox", module = "tasks" },
  { "personal", "Open MEMORY.md and USER.md", module = "personal" },
  { "stats", "Show the workspace in figures", module = "stats" },
  { "heat", "Switch the heat map on or off", choices = { "toggle", "on", "off" } },
}

local function named(name)
  return vim.iter(SUBCOMMANDS):find(function(one) return one[1] == name end)
end

local function checked(subcommand, argument)
  local choices = subcommand.choices
  local choice, time = argument:match("^(%S+)%s+(.+)$")
  if argument == "" then
    return choices and not subcommand.decides and choices[1] or nil
  elseif vim.list_contains(subcommand.timed or {}, choice) then
    return choice, time
  elseif not (subcommand.text or vim.list_contains(choices or {}, argument)) then
    task.fail((":Remind %s takes %s"):format(subcommand[1], choices and table.concat(choices, ", ") or "no argument"))
  end
  return argument
end

function M.run(command)
  task.run(function()
    local name, rest = vim.trim(command.args):match("^(%S*)%s*(.*)$")
    local subcommand = name == "" and ui.pick("Remind", SUBCOMMANDS, function(one) return { one[1], one[2] } end)
      or named(name)
      or task.fail(("There is no :Remind %s. :Remind alone lists what there is."):format(name))
    local argument, time = checked(subcommand, rest)
    if subcommand[1] == "heat" then
      return require("remind.heat").switch(({ on = true, off = false })[argument])
    end
    local run = require("remind." .. subcommand.module)[subcommand[1]:gsub("%-", "_")]
    run(Context.here(command), argument, command.bang, time)
  end)
end

function M.complete(lead, line, column)
  local before = line:sub(1, column - #lead):match("Rem%a*!?%s+(.*)$") or ""
  local subcommand = named(vim.trim(before)) or {}
  local offers = before == "" and vim.tbl_map(function(one) return one[1] end, SUBCOMMANDS)
    or subcommand.choices
    or subcommand.text
  return vim.tbl_filter(function(offer) return vim.startswith(offer, lead) end, offers or {})
end

local function on_node(module, name)
  return function(command)
    local argument = command.arguments[1]
    task.run(function() require(module)[name](Context.here(), argument.node_id, argument.revision) end)
  end
end

--- The server would answer these lenses and code actions with a file of note text, whose modelines Neovim would read.
M.for_code_actions = {
  ["remind.editor.showHistory"] = on_node("remind.changes", "block_history"),
  ["remind.editor.showRevision"] = on_node("remind.review", "show"),
  ["remind.summarize"] = on_node("remind.summarize", "of_node"),
}

return M
