-- What agents changed, to accept or undo: revisions, and what they wrote into files.
local diff = require("remind.diff")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local function kind(item)
  if item.awaits_save then
    return item.kind .. " (accepted, not saved yet)"
  end
  return item.kind .. (item.stale and " (stale)" or "")
end

local function show(context, which)
  local item = context:call("editor.reviewItem", which)
  if item.is_revision and item.place then
    ui.open(item.place) -- An accepted revision then lands in a buffer, where it can be undone.
  end

  local function decide(decision, message)
    return function(view)
      view.close()
      local result = context:go_back("editor.decide", { keys = { item.key }, decision = decision })
      ui.done(message .. (result.waiting > 0 and (", with %d more to review"):format(result.waiting) or ""), result)
    end
  end
  local actions = item.is_revision
      and { { "Accept it into the note", decide("accept", "Accepted") }, { "Discard it", decide("undo", "Discarded") } }
    or { { "Accept it", decide("accept", "Accepted") }, { "Undo it", decide("undo", "Undone") } }
  if item.kind == "Summary" and item.place then
    local function edit(view)
      view.close()
      require("remind.summarize").of_node(context, item.node_id)
    end
    table.insert(actions, { "Edit it", edit })
  end
  local title = ("%s by %s, %s"):format(kind(item), item.author, words.time(item.created_at))
  local left, right = diff.of_notes(item.sides)
  local before = not item.is_revision and "Before" or item.sides[1].old and "In the note" or "No longer in the note"
  diff.show({
    left = { title = before, lines = left },
    right = { title = title, lines = right },
    hint = item.stale and "discard…" or item.is_revision and "accept or discard…" or "accept or undo…",
    prompt = title,
    actions = vim.list_slice(actions, item.stale and 2 or 1),
  })
end

function M.show(context, node_id, revision)
  show(context, revision and { key = "revision " .. revision } or { node_id = node_id })
end

function M.review(context)
  context:outside_personal() -- Each workspace's review has the personal memory's too.
  local items = {}
  for _, group in ipairs(context:call("editor.review").groups) do
    vim.list_extend(items, group.items)
  end
  if #items == 0 then
    task.stop("Nothing is waiting for review.")
  end
  local chosen = ui.pick(words.count(#items, "change") .. " to review", items, function(one)
    return { words.time(one.created_at), one.author, kind(one), one.label, one.place and one.place.file or "" }
  end)
  show(context, { key = chosen.key })
end

return M
