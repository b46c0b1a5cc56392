-- Pin and unpin the block at the cursor, and list what is pinned.
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

function M.pin(context)
  ui.say(("Pinned %s."):format(words.quoted(context:call("pin", { node_id = context:node().id }))))
end

function M.unpin(context)
  ui.say(("Unpinned %s."):format(words.quoted(context:call("unpin", { node_id = context:node().id }))))
end

local function label(node)
  return node.whole_note and "(whole note)" or words.standing(node) .. node.label
end

function M.pinned(context, _, to_list)
  local found = context:call("editor.pinned", { limit = 1000 }).nodes
  if #found == 0 then
    task.stop("Nothing is pinned.")
  elseif to_list then
    return ui.list("Pinned", found, label)
  end
  local node = ui.pick("Pinned", found, function(one) return { words.place(one), label(one) } end, ui.preview)
  local name = node.whole_note and node.file or words.quoted(node)
  if ui.pick(name, { "Go to it", "Unpin it" }, function(one) return { one } end) == "Go to it" then
    return ui.open(node)
  end
  ui.done("Unpinned " .. name, context:call("unpin", { node_id = node.whole_note and node.file or node.id }))
end

return M
