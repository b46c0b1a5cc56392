-- Choose a moment in history by its time and message.
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local PAGE = 20
local OLDER = {}
local DEEPEST_HISTORY = 128

local function cells(one)
  if one == OLDER then
    return { "Older…" }
  elseif one.run then
    return { "", "", ("  each of the %d saves…"):format(one.saves) }
  end
  return { words.time(one.created_at), one.author, one.title }
end

--- A snapshot of a note, or with no URI of the workspace. Its change is the one since `previous`.
--- `skip` leaves out that many of the newest. With `run`, the saves of that run are offered.
function M.of_notes(context, prompt, uri, skip, run)
  local first = 1
  while true do
    local result = context:call("editor.versions", { file = uri, run = run, limit = first + PAGE - 1 })
    local page = {}
    for index = first, #result.versions do
      local version = result.versions[index]
      page[#page + 1] = index > (skip or 0) and version or nil
      page[#page + 1] = version.saves > 1 and { run = version.snapshot_id, saves = version.saves } or nil
    end
    if #page == 0 then
      task.stop("There is no earlier snapshot yet.")
    end
    page[#page + 1] = result.has_more and OLDER or nil
    local chosen = ui.pick(prompt, page, cells)
    if chosen.run then
      return M.of_notes(context, prompt, uri, 0, chosen.run)
    elseif chosen ~= OLDER then
      return chosen
    end
    first = first + PAGE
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
