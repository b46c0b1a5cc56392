-- The list of tasks and checkboxes, and changes of status.
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local MOST_TASKS = 1000
local NAMES = { todo = "to do", in_progress = "in progress", blocked = "blocked", done = "done" }
local MOVES = { todo = "Unblock it", in_progress = "Start it", blocked = "Block it", done = "Complete it" }
local OPEN = "open"

--- A task's priority, or a checkbox's due date, and why a task is not ready.
local function cells(one)
  local waiting = #(one.waiting_for or {})
  local reason = one.status == "blocked" and vim.tbl_get(one, "metadata", "blocked_reason")
  local remark = reason and (" (%s)"):format(reason)
    or waiting > 0 and (" (waits for %s)"):format(words.count(waiting, "task"))
    or ""
  return { NAMES[one.status], one.priority or one.due and "due " .. one.due or "", one.content .. remark }
end

local function tick(context, item, untick)
  local result = context:call("tick", { items = { item }, untick = untick })
  local box = result.checkboxes[1]
  local did = box.changed and (untick and "Unticked" or "Ticked") or (untick and "Already open:" or "Already ticked:")
  ui.done(("%s “%s”%s"):format(did, words.fit(box.content, 40), box.next and ", and wrote its next time" or ""), result)
end

local function act_on_checkbox(context, box)
  local is_done = box.status == "done"
  local choices = { is_done and "Untick it" or "Tick it", "Go to it" }
  if ui.pick(words.fit(box.content, 60), choices, function(one) return { one } end) == choices[2] then
    return ui.open(box)
  end
  tick(context, box.id, is_done)
end

local function act_on_task(context, chosen)
  local choices = vim.tbl_filter(function(status) return status ~= "done" end, chosen.next_statuses)
  vim.list_extend(choices, chosen.status == "done" and { OPEN } or { "done", OPEN })
  local status = ui.pick(words.fit(chosen.content, 60), choices, function(one) return { MOVES[one] or "Go to it" } end)
  if status == OPEN then
    return ui.open(chosen)
  end
  local reason = status == "blocked" and vim.trim(ui.input("Why (optional): ", true)) or ""
  local moved = status == "done" and context:call("editor.completeTask", { task_id = chosen.id })
    or context:call("taskUpdateStatus", { task_id = chosen.id, status = status, reason = reason ~= "" and reason or nil })
  ui.done(("“%s” is %s"):format(words.fit(chosen.content, 40), NAMES[status]), moved)
end

function M.tasks(context, scope, to_list, day)
  local due = scope == "due" and (day or "today") or nil
  local arguments = { limit = MOST_TASKS, ready = scope == "ready", include_done = scope == "all", due = due }
  local result = context:in_own_workspace():call("listTasks", arguments)
  local found = scope == "notes" and result.checkboxes or vim.list_extend(result.tasks, result.checkboxes)
  local title = "Tasks" .. (due and " due by " .. due or "")
  title = title .. (result.omitted > 0 and (" (%d more left out)"):format(result.omitted) or "")
  if #found == 0 then
    local none = { notes = "No note has an open checkbox.", due = ("Nothing is due by %s."):format(due) }
    task.stop(none[scope] or "No task is waiting.")
  elseif to_list or scope == "notes" then
    return ui.list(title, found, function(one) return ("%-12s%-2s %s"):format(unpack(cells(one))) end)
  end
  local chosen = ui.pick(title, found, cells, ui.preview)
  if chosen.next_statuses then
    return act_on_task(context, chosen)
  end
  act_on_checkbox(context, chosen)
end

function M.tick(context, _, untick)
  tick(context, ("%s:%d"):format(context:node().file, context.line), untick)
end

function M.task(context, text)
  local content = vim.trim(text or context.selection or ui.input("Task: "))
  ui.done(("Added “%s”"):format(words.fit(content, 40)), context:in_own_workspace():call("taskAdd", { content = content }))
end

return M
