-- Choose a moment in history by its time and message.
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local PAGE = 20
local OLDER = {}

--- A block, a note or with neither field the whole workspace, as the server's arguments.
---@alias remind.Scope { node_id?: string, file?: string }

---@param scope remind.Scope
function M.name_of(scope)
  return scope.node_id and "block" or scope.file and "note" or "workspace"
end

--- The block or the note at the cursor, or the workspace.
---@param name "block"|"note"|"workspace"
---@return remind.Scope
function M.scope_at(context, name)
  if name == "block" then
    return { node_id = context:node().id }
  elseif name == "note" then
    return { file = context:note() }
  end
  context:outside_personal()
  return {}
end

local function cells(scope, choice)
  if choice == OLDER then
    return { "Older…" }
  elseif choice.run then
    return { "", "", ("  each of the %d saves…"):format(choice.saves) }
  end
  local row = { words.time(choice.created_at), choice.author, choice.title }
  if scope.node_id then
    table.insert(row, choice.new or "(removed)")
  end
  return row
end

--- A version, whose change is the one since its `previous`. Those of a block have its `old` and `new` text.
--- `skip` leaves out that many of the newest. With `run`, the saves of that run are offered.
---@param scope remind.Scope
function M.pick(context, prompt, scope, skip, run)
  local first = 1
  while true do
    local arguments = vim.tbl_extend("force", scope, { run = run, limit = first + PAGE - 1 })
    local result = context:call("editor.versions", arguments)
    local page = {}
    for index = first, #result.versions do
      local version = result.versions[index]
      if index > (skip or 0) then
        table.insert(page, version)
      end
      if version.saves > 1 then
        table.insert(page, { run = version.snapshot_id, saves = version.saves })
      end
    end
    if #result.versions == 0 then
      task.stop(("This %s has not been saved yet."):format(M.name_of(scope)))
    elseif #page == 0 then
      task.stop("There is no earlier version yet.")
    end
    if result.has_more then
      table.insert(page, OLDER)
    end
    local chosen = ui.pick(prompt, page, function(choice) return cells(scope, choice) end)
    if chosen.run then
      return M.pick(context, prompt, scope, 0, chosen.run)
    elseif chosen ~= OLDER then
      return chosen
    end
    first = first + PAGE
  end
end

return M
