-- Roll back a block, a note or the workspace, after showing what that would change.
local diff = require("remind.diff")
local task = require("remind.task")
local ui = require("remind.ui")
local versions = require("remind.versions")
local words = require("remind.words")

local M = {}

local function dry_run(context, arguments)
  local plan = context:call("rollback", vim.tbl_extend("force", arguments, { dry_run = true }))
  plan.snapshot_id = nil -- The latest one, which may move on without changing the plan.
  return plan
end

local function effects(plan)
  local parts = { "changes " .. words.count(#plan.files - #plan.removed, "note") }
  parts[#parts + 1] = #plan.removed > 0 and "deletes " .. #plan.removed or nil
  local moved = vim.tbl_count(plan.moved)
  parts[#parts + 1] = moved > 0 and ("moves %s back"):format(words.count(moved, "attachment")) or nil
  parts[#parts + 1] = plan.revisions > 0 and "restores or drops " .. words.count(plan.revisions, "revision") or nil
  return table.concat(parts, ", ")
end

--- `arguments` are those of `remind.rollback`, and `seconds` is the time of their snapshot.
function M.preview(context, scope, arguments, seconds)
  local plan, when = dry_run(context, arguments), words.time(seconds)
  local untouched = #plan.left > 0 and "History cannot restore " .. table.concat(plan.left, ", ") or nil
  if #plan.files == 0 and plan.revisions == 0 and vim.tbl_isempty(plan.moved) then
    task.stop(untouched or ("The %s is already as it was then."):format(scope))
  end
  local left, right = diff.sides(plan.diff)
  for _, file in ipairs(plan.removed) do
    diff.divide(left, right, file .. " will be deleted")
  end
  for file, origin in vim.spairs(plan.moved) do
    diff.divide(left, right, ("%s will move back to %s"):format(file, origin))
  end
  if plan.revisions > 0 then
    diff.divide(left, right, words.count(plan.revisions, "revision") .. " will be restored or dropped")
  end
  if untouched then
    diff.divide(left, right, untouched)
  end

  local function roll_back(view)
    local is_as_shown = vim.deep_equal(dry_run(context, arguments), plan)
    view.close()
    if not is_as_shown then
      M.preview(context, scope, arguments, seconds)
      task.fail("The notes changed meanwhile, so nothing was done. This is the new diff.")
    end
    local result = context:go_back("rollback", arguments)
    ui.done(("Rolled the %s back to %s"):format(scope, when), result)
  end
  diff.show({
    left = { title = "Now", lines = left },
    right = { title = "After rolling back to " .. when, lines = right },
    hint = "roll back…",
    prompt = ("This %s."):format(effects(plan)),
    actions = { { "Roll back the " .. scope, roll_back }, { "Cancel", function(view) view.close() end } },
  })
end

--- `way_back` is the `restore` of a deleted block or note.
function M.bring_back(context, way_back)
  local arguments = { snapshot_id = way_back.snapshot_id, file = way_back.file, node_id = way_back.node_id }
  M.preview(context, way_back.file and "note" or "block", arguments, way_back.created_at)
end

function M.restore(context)
  local items = context:call("editor.deleted").items
  if #items == 0 then
    task.stop("Nothing has been deleted.")
  end
  local chosen = ui.pick("Restore", items, function(one)
    return { words.time(one.created_at), words.path(one.file, 32), one.kind, one.text }
  end)
  M.bring_back(context, chosen.restore)
end

function M.rollback(context, scope)
  scope = scope or ui.pick("Roll back", { "block", "note", "workspace" }, function(one) return { "This " .. one } end)
  local prompt = ("Roll the %s back to"):format(scope)
  if scope == "block" then
    local id = context:node().id
    local change = versions.of_block(context, prompt, id)
    return M.preview(context, scope, { snapshot_id = change.snapshot_id, node_id = id }, change.created_at)
  end
  local file = scope == "note" and context:note() or nil
  if not file then
    context:outside_personal()
  end
  local snapshot = versions.of_notes(context, prompt, file)
  M.preview(context, scope, { snapshot_id = snapshot.snapshot_id, file = file }, snapshot.created_at)
end

return M
