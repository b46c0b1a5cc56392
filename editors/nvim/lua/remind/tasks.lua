-- The task list, and changes of status.
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local MOST_TASKS = 200
local NAMES = { todo = "to do", in_progress = "in progress", blocked = "blocked", done = "done" }
local MOVES = { todo = "Unblock it", in_progress = "Start it", blocked = "Block it", done = "Complete it" }
local OPEN = "open"

local function cells(one)
  local waiting = #(one.waiting_for or {})
  local remark = waiting > 0 and (" (waits for %s)"):format(words.count(waiting, "task")) or ""
  return { NAMES[one.status], one.priority or "", one.content .. remark }
end

function M.tasks(context, scope, to_list)
  local arguments = { limit = MOST_TASKS, ready = scope == "ready", include_done = scope == "all", notes = scope == "notes" }
  local result = context:in_own_workspace():call("listTasks", arguments)
  local found = scope == "notes" and result.checkboxes or result.tasks
  if #found == 0 then
    task.stop(scope == "notes" and "No note has an open checkbox." or "No task is waiting.")
  elseif to_list or scope == "notes" then
    return ui.list("Tasks", found, function(one) return ("%-12s%-3s%s"):format(unpack(cells(one))) end)
  end
  local chosen = ui.pick("Tasks", found, cells)
  local choices = vim.list_extend(chosen.next_statuses, { OPEN })
  local status = ui.pick(words.fit(chosen.content, 60), choices, function(one) return { MOVES[one] or "Go to it" } end)
  if status == OPEN then
    return ui.open(chosen)
  end
  local reason = status == "blocked" and vim.trim(ui.input("Why (optional): ", true)) or ""
  local moved = context:call("taskUpdateStatus", { task_id = chosen.id, status = status, reason = reason ~= "" and reason or nil })
  ui.done(("“%s” is %s"):format(words.fit(chosen.content, 40), NAMES[status]), moved)
end

function M.task(context, text)
  local content = vim.trim(text or context.selection or ui.input("Task: "))
  ui.done(("Added “%s”"):format(words.fit(content, 40)), context:in_own_workspace():call("taskAdd", { content = content }))
end

return M
