-- Choose a moment in history by its time and message.
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local PAGE = 20
local OLDER = {}
local DEEPEST_HISTORY = 128

--- A snapshot of a note, or with no URI of the workspace. It gains `previous`, the id of the entry before it.
--- `skip` leaves out that many of the newest.
function M.of_notes(context, prompt, uri, skip)
  local first = (skip or 0) + 1
  while true do
    local last = first + PAGE - 1
    local snapshots = context:call("snapshots", { file = uri, limit = last + 1 }).snapshots
    for index, snapshot in ipairs(snapshots) do
      snapshot.previous = snapshots[index + 1] and snapshots[index + 1].id or 0
    end
    local page = vim.list_slice(snapshots, first, last)
    if #page == 0 then
      task.stop("There is no earlier snapshot yet.")
    end
    page[#page + 1] = snapshots[last + 1] and OLDER
    local chosen = ui.pick(prompt, page, function(one)
      return one == OLDER and { "Older…" } or { words.time(one.created_at), one.author, words.message(one) }
    end)
    if chosen ~= OLDER then
      return chosen
    end
    first = last + 1
  end
end

--- One of a block's changes, with its `old` and `new` text.
function M.of_block(context, prompt, node_id)
  local oldest_first = context:call("history", { anchor = node_id, depth = DEEPEST_HISTORY }).changes
  local changes = vim.iter(oldest_first):rev():totable()
  if #changes == 0 then
    task.stop("This block has not been saved yet.")
  end
  return ui.pick(prompt, changes, function(one)
    return { words.time(one.created_at), one.author, words.message(one), one.new or "(removed)" }
  end)
end

return M
