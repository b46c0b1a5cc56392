-- The subcommands that lead to places: search, similar, related and tree.
local nodes = require("remind.nodes")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local LONGEST_LIST = 200
local AMPLE_BUDGET = require("remind.context").AMPLE_BUDGET

local function heat(node)
  return words.heat(node) .. (node.pinned and "  " or "   ")
end

--- With what the server says of its answer, such as that it corrected a spelling.
local function titled(title, result)
  return words.fit(title, 80) .. (result.note and " · " .. result.note or "")
end

function M.search(context, query, to_list)
  query = query or context.selection or ui.input("Search notes: ")
  -- A peek, so that only the hit that is chosen gets warmer.
  local arguments = { query = query, peek = true, limit = to_list and LONGEST_LIST or nil, budget = AMPLE_BUDGET }
  local result = context:call("search", arguments)
  local hits, title = result.hits, titled("Search: " .. query, result)
  if #hits == 0 then
    task.stop(("Nothing matches “%s”."):format(query))
  elseif hits[1].restore then
    return require("remind.past").put_back_one(context, "Put back: " .. words.fit(query, 60), hits)
  elseif to_list then
    return ui.list(title, hits, function(hit) return heat(hit) .. words.standing(hit) .. hit.snippet end)
  end
  local hit = ui.pick(title, hits, function(one)
    return { words.place(one), words.heat(one), words.standing(one) .. one.snippet }
  end, ui.preview)
  if not hit.uri then
    return ui.show_text(context:call("fetch", { anchor = hit.id }).nodes[1].content)
  end
  ui.open(hit)
  context:call("fetchBatch", { node_ids = { hit.id } })
end

function M.similar(context, _, to_list)
  local node = context:node()
  local result = context:call("similar", { anchor = node.id, budget = AMPLE_BUDGET })
  local title = titled("Notes like " .. words.quoted(node), result)
  if #result.hits == 0 then
    task.stop(("No unlinked note is like %s."):format(words.quoted(node)))
  elseif to_list then
    return ui.list(title, result.hits, function(hit) return hit.snippet end)
  end
  local hit = ui.pick(title, result.hits, function(one) return { words.place(one), one.snippet } end, ui.preview)
  if ui.pick(hit.title, { "Open it", "Insert " .. hit.link }, function(one) return { one } end) == "Open it" then
    return ui.open(hit)
  end
  vim.api.nvim_buf_call(context.buffer, function()
    vim.api.nvim_win_set_cursor(0, context.cursor)
    vim.api.nvim_put({ hit.link }, "c", true, true)
  end)
end

function M.related(context, direction)
  local node = context:node()
  local found = context:call("related", { anchor = node.id, direction = direction, budget = AMPLE_BUDGET }).nodes
  if #found == 0 then
    local how = ({ both = "to or from", ["in"] = "to", out = "from" })[direction]
    task.stop(("No link leads %s %s."):format(how, words.quoted(node)))
  end
  ui.list("Related to " .. words.quoted(node), found, function(one) return heat(one) .. words.standing(one) .. one.label end)
end

function M.tree(context, scope)
  local found = nodes.all(context, scope == "note" and context:note() or nil)
  if scope == "workspace" then
    found = vim.tbl_filter(function(node) return node.type == "heading" end, found)
  end
  if #found == 0 then
    task.stop(("This %s has nothing to list."):format(scope))
  end
  ui.list("Memory of this " .. scope, found, function(node)
    local mark = (node.type == "heading" and "# " or words.standing(node)) .. node.label .. (node.revision and " (revised)" or "")
    return ("%s%5d tok  %s%s"):format(heat(node), node.token_count, ("  "):rep(node.level), mark)
  end)
end

return M
