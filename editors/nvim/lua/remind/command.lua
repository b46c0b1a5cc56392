-- `:Remind`: its subcommands, their arguments and their completion.
local Context = require("remind.context")
local task = require("remind.task")
local ui = require("remind.ui")

local M = {}

local SCOPES = { "block", "note", "workspace" }

-- Each is the function of that name in `module`. It takes one of `choices`, or any `text`, or nothing.
local SUBCOMMANDS = {
  { "search", "Find blocks by their words", module = "finding", text = {} },
  { "similar", "Find unlinked notes like this block", module = "finding" },
  { "related", "List what links to or from this block", module = "finding", choices = { "both", "in", "out" } },
  { "tree", "List this note's blocks with their heat", module = "finding", choices = { "note", "workspace" } },
  { "cold", "List text that has gone cold", module = "finding", choices = { "open", "workspace" } },
  { "today", "Open today's note", module = "finding", text = { "yesterday", "tomorrow" } },
  { "pin", "Keep this block from cooling", module = "pinning" },
  { "unpin", "Let this block cool again", module = "pinning" },
  { "summarize", "Shorten this block or section", module = "summarize" },
  { "review", "Accept or undo what agents changed", module = "review" },
  { "delta", "See what changed since a snapshot", module = "changes" },
  { "history", "See earlier versions", module = "changes", choices = SCOPES },
  { "rollback", "Go back to an earlier version", module = "rollback", choices = SCOPES, asks = true },
  { "restore", "Bring back a deleted block or note", module = "rollback" },
  { "remember", "Keep a line or the selection as an episode", module = "episodes", text = {} },
  { "recall", "Find concepts and episodes", module = "episodes", text = {} },
  { "consolidate", "Turn new episodes into concepts", module = "episodes" },
  { "task", "Add a task", module = "tasks", text = {} },
  { "tasks", "List tasks and change their status", module = "tasks", choices = { "open", "ready", "all", "notes" } },
  { "personal", "Open MEMORY.md and USER.md", module = "personal" },
  { "stats", "Show the workspace in figures", module = "stats" },
  { "heat", "Switch the heat signs on or off", choices = { "toggle", "on", "off" } },
}

local function named(name)
  return vim.iter(SUBCOMMANDS):find(function(one) return one[1] == name end)
end

local function checked(subcommand, argument)
  local choices = subcommand.choices
  if argument == "" then
    return choices and not subcommand.asks and choices[1] or nil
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
    local argument = checked(subcommand, rest)
    if subcommand[1] == "heat" then
      return require("remind.heat").switch(({ on = true, off = false })[argument])
    end
    require("remind." .. subcommand.module)[subcommand[1]](Context.here(command), argument, command.bang)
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
