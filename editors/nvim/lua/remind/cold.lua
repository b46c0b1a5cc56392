-- Cold notes: the review list, and the list of all cold text.
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local REVIEWED_AT_ONCE = 10
local LONGEST_LIST = 200

--- Each is `{ title, run }`, and `run` returns true to go on with the review.
local function actions_for(context, note)
  local function calling(verb, arguments, message)
    return function()
      ui.done(message, context:call(verb, arguments))
      return true
    end
  end
  local actions = {
    { "Open it", function() ui.open(note) end },
    { "Keep it: count it as read today", calling("keepWarm", { node_id = note.file }, "Kept " .. note.file) },
    { "Pin it: keep it off this list for good", calling("pin", { node_id = note.file }, "Pinned " .. note.file) },
  }
  if note.summarize then
    local function summarize() require("remind.summarize").of_node(context, note.summarize) end
    table.insert(actions, { "Summarize it", summarize })
  end
  if note.link_from then
    local function link() context:call("editor.linkCold", { uri = note.uri }) end
    table.insert(actions, { "Link to it from " .. note.link_from.file, link })
  end
  local archive = calling("mv", { source = note.file, destination = note.archive_to }, "Archived as " .. note.archive_to)
  return vim.list_extend(actions, { { "Archive it as " .. note.archive_to, archive } })
end

local function review(context, is_going_on)
  local notes = context:call("cold", { limit = REVIEWED_AT_ONCE }).notes
  if #notes == 0 then
    task.stop(not is_going_on and "Nothing has gone cold." or nil)
  end
  local note = ui.pick("Not read or edited for", notes, function(one)
    return { one.unused_for, words.count(one.backlinks, "backlink"), one.title, one.file }
  end, ui.preview)
  if ui.pick(note.file, actions_for(context, note), function(action) return { action[1] } end)[2]() then
    return review(context, true)
  end
end

local function list(context, scope)
  local found = context:call("editor.cold", { scope = scope, limit = LONGEST_LIST }).nodes
  if #found == 0 then
    task.stop(scope == "open" and "No open note has cold text. :Remind cold workspace looks further." or "Nothing has gone cold.")
  end
  ui.list("Cold text, largest first", found, function(node)
    local age = node.unused_for and ("%-9s"):format(node.unused_for) or words.heat(node) .. "   "
    return ("%s%5d tok  %s"):format(age, node.token_count, node.label)
  end)
end

function M.cold(context, scope)
  scope = scope or context:status().sets_temperatures and "open" or "review"
  if scope == "review" then
    return review(context:outside_personal())
  end
  list(context, scope)
end

return M
