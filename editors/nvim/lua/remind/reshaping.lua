-- Changes that reach many notes: rename a property, and merge two notes. Each says first what it would touch.
local browsing = require("remind.browsing")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

function M.rename_property(context, old)
  old = old or browsing.pick_name(context, "properties", "Rename which property")
  local arguments = { old = old, new = vim.trim(ui.input(("Rename “%s” to: "):format(old))) }
  local plan = context:outside_personal():call("renameProperty", vim.tbl_extend("force", arguments, { dry_run = true }))
  if #plan.files == 0 then
    task.stop("No note would change.")
  end
  ui.confirm(("This changes %s."):format(words.count(#plan.files, "note")), ("Rename it to “%s”"):format(arguments.new))
  local result = context:call("renameProperty", arguments)
  ui.done(("Renamed “%s” in %s"):format(old, words.count(#result.files, "note")), result)
end

function M.merge(context, destination)
  local source = context:note()
  if not destination then
    local others = vim.tbl_filter(function(row) return row.uri ~= source end, context:call("editor.noteTable").rows)
    destination = #others == 0 and task.stop("There is no other note.")
      or ui.pick("Merge this note into", others, function(row) return { row.cells[2], row.file } end, ui.preview).file
  end
  local arguments = { source = source, destination = destination, merge = true }
  local plan = context:call("mv", vim.tbl_extend("force", arguments, { dry_run = true }))
  local effect = "This removes %s, and mends the links in %s."
  ui.confirm(effect:format(plan.source, words.count(vim.tbl_count(plan.links), "note")), "Merge it into " .. plan.destination)
  local result = context:call("mv", arguments)
  ui.open(context:call("tree", { file = result.destination, depth = 1 }).roots[1] or task.stop())
  ui.done(("Merged %s into %s"):format(result.source, result.destination), result)
end

return M
