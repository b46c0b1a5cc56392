-- Pin and unpin the block at the cursor.
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

function M.pin(context)
  ui.say(("Pinned %s."):format(words.quoted(context:call("pin", { node_id = context:node().id }))))
end

function M.unpin(context)
  ui.say(("Unpinned %s."):format(words.quoted(context:call("unpin", { node_id = context:node().id }))))
end

return M
