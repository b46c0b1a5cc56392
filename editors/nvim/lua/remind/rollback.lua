-- Roll back a block, a note or the workspace, after showing the server's plan of what that would change.
local diff = require("remind.diff")
local task = require("remind.task")
local ui = require("remind.ui")
local versions = require("remind.versions")
local words = require("remind.words")

local M = {}

--- The lines of both sides: each note now and then, followed by what the plan does besides.
local function sides_of(plan, untouched)
  local left, right = {}, {}
  for _, note in ipairs(plan.sides) do
    if not note.new then
      diff.divide(left, right, note.file, note.file .. " will be deleted")
    elseif not note.old then
      diff.divide(left, right, note.file .. " is gone", note.file .. " will come back")
    elseif #plan.sides > 1 then
      diff.divide(left, right, note.file, note.file .. " will change")
    end
    vim.list_extend(left, diff.lines(note.old))
    vim.list_extend(right, diff.lines(note.new))
  end
  for file, origin in vim.spairs(plan.moved) do
    diff.divide(left, right, file, ("%s will move back to %s"):format(file, origin))
  end
  if plan.revisions > 0 then
    diff.divide(left, right, "Revisions", words.count(plan.revisions, "revision") .. " will be restored or dropped")
  end
  if untouched then
    diff.divide(left, right, "Other files", untouched)
  end
  return left, right
end

---@param scope remind.Scope
---@param version { snapshot_id: integer, created_at: integer }
function M.preview(context, scope, version)
  local name, when = versions.name_of(scope), words.time(version.created_at)
  local request = vim.tbl_extend("force", scope, { snapshot_id = version.snapshot_id })
  local plan = context:call("editor.planRollback", request)
  local untouched = #plan.left > 0 and "History cannot restore " .. table.concat(plan.left, ", ") or nil
  if plan.effects == "" then
    task.stop(untouched or ("The %s is already as it was then."):format(name))
  end

  local function roll_back(view)
    view.close()
    local as_shown = vim.tbl_extend("force", request, { seen = plan.seen })
    local result, problem, refusal = context:try_going_back("editor.rollback", as_shown)
    if refusal == "changed" then
      M.preview(context, scope, version)
      task.fail("The notes changed meanwhile, so nothing was done. This is the new diff.")
    end
    ui.done(("Rolled the %s back to %s"):format(name, when), result or task.fail(problem))
  end
  local left, right = sides_of(plan, untouched)
  diff.show({
    left = { title = "Now", lines = left },
    right = { title = "After rolling back to " .. when, lines = right },
    folds_unchanged = true,
    hint = "roll back…",
    prompt = ("This %s."):format(plan.effects),
    actions = { { "Roll back the " .. name, roll_back }, { "Cancel", function(view) view.close() end } },
  })
end

--- `target` is the `restore` of a deleted block or note.
function M.bring_back(context, target)
  M.preview(context, { file = target.file, node_id = target.node_id }, target)
end

function M.rollback(context, name, _, time)
  name = name or ui.pick("Roll back", { "block", "note", "workspace" }, function(what) return { "This " .. what } end)
  local scope = versions.scope_at(context, name)
  local version = time and context:call("editor.moment", { time = time })
    or versions.pick(context, ("Roll the %s back to"):format(name), scope)
  if version.snapshot_id == 0 then
    task.stop("History begins after that time. :Remind show reads an older note from git.")
  end
  M.preview(context, scope, version)
end

return M
