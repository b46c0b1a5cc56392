-- The subcommands that lead to places: search, related, cold, tree and today.
local nodes = require("remind.nodes")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local LONGEST_LIST = 200
local AMPLE_BUDGET = 100000 -- The server's default suits an agent's context, and would cut a list short.

local function heat(node)
  return words.heat(node) .. (node.pinned and "  " or "   ")
end

function M.search(context, query, to_list)
  query = query or ui.input("Search notes: ")
  -- A peek, so that only the hit that is chosen gets warmer.
  local arguments = { query = query, peek = true, limit = to_list and LONGEST_LIST or nil, budget = AMPLE_BUDGET }
  local hits = context:call("search", arguments).hits
  if #hits == 0 then
    task.stop(("Nothing matches “%s”."):format(query))
  elseif to_list then
    return ui.list("Search: " .. query, hits, function(hit) return heat(hit) .. hit.snippet end)
  end
  local hit = ui.pick("Search: " .. query, hits, function(one)
    return { words.place(one), words.heat(one), one.snippet }
  end)
  ui.open(hit)
  context:call("fetchBatch", { node_ids = { hit.id } })
end

function M.related(context, direction)
  local node = context:node()
  local found = context:call("related", { anchor = node.id, direction = direction, budget = AMPLE_BUDGET }).nodes
  if #found == 0 then
    local how = ({ both = "to or from", ["in"] = "to", out = "from" })[direction]
    task.stop(("No link leads %s %s."):format(how, words.quoted(node)))
  end
  ui.list("Related to " .. words.quoted(node), found, function(one) return heat(one) .. one.label end)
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
    local mark = (node.type == "heading" and "# " or "") .. node.label .. (node.revision and " (revised)" or "")
    return ("%s%5d tok  %s%s"):format(heat(node), node.token_count, ("  "):rep(node.level), mark)
  end)
end

local function cold_hints(context)
  local found = {}
  for _, hint in ipairs(vim.diagnostic.get()) do
    if hint.code == "cold-node" and context.client.attached_buffers[hint.bufnr] then
      local file = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(hint.bufnr), ":.")
      local first_line = vim.api.nvim_buf_get_lines(hint.bufnr, hint.lnum, hint.lnum + 1, false)[1] or ""
      local text = words.fit(first_line, 30) .. "  " .. hint.message
      found[#found + 1] = { uri = vim.uri_from_bufnr(hint.bufnr), file = file, line = hint.lnum + 1, text = text }
    end
  end
  if #found == 0 then
    task.stop("No open note has a cold hint. :Remind cold workspace looks further.")
  end
  ui.list("Cold text in open notes", found, function(one) return one.text end)
end

local function cold_blocks(context)
  -- The server counts the cold nodes but does not give its threshold, so take that many from the cold end.
  local count = context:call("stats").temperature.cold
  local all = count > 0 and nodes.all(context) or {}
  local settled = {} -- As with the hints, a pin on a heading answers for its section.
  for _, node in ipairs(all) do
    settled[node.id] = node.pinned or settled[node.parent_id or ""]
  end
  table.sort(all, function(a, b) return a.temperature < b.temperature end)
  local found = vim.tbl_filter(function(node)
    return not (settled[node.id] or node.revision or node.type == "heading" or node.type == "preamble")
  end, vim.list_slice(all, 1, count))
  if #found == 0 then
    task.stop("Nothing has gone cold.")
  end
  table.sort(found, function(a, b) return a.token_count > b.token_count end)
  ui.list(words.count(#found, "cold block") .. ", largest first", vim.list_slice(found, 1, LONGEST_LIST), function(node)
    return ("%s%5d tok  %s"):format(heat(node), node.token_count, node.label)
  end)
end

function M.cold(context, scope)
  (scope == "workspace" and cold_blocks or cold_hints)(context)
end

function M.today(context, date)
  ui.leave_list() -- First, because the server opens the note too.
  ui.open(context:call("daily", { date = date }))
end

return M
