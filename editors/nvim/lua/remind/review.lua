-- Accept or discard revisions, each seen beside the text that it stands for.
local diff = require("remind.diff")
local nodes = require("remind.nodes")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local KINDS = { summary = "Summary", write = "Rewrite" }

local function kind(revision)
  return (KINDS[revision.kind] or "Removal") .. (revision.stale and " (stale)" or "")
end

local function revision_of(context, node_id)
  return vim.iter(context:call("revisions").revisions):find(function(one) return one.node.id == node_id end)
    or task.fail("That revision is no longer waiting.")
end

function M.show(context, node_id)
  local revision = revision_of(context, node_id)
  local left = { title = "No longer in the note", lines = {} }
  if not revision.stale or nodes.find(context, node_id) then
    ui.open(revision.node) -- An accepted revision then lands in a buffer, where it can be undone.
    left = { title = "In the note", lines = nodes.original(context, revision.node, revision.kind) }
  end

  local function decide(verb, message)
    return function(view)
      local now = revision_of(context, node_id)
      view.close()
      if now.text ~= revision.text or now.kind ~= revision.kind then
        M.show(context, node_id)
        task.fail("The revision changed meanwhile, so nothing was done. This is the new one.")
      end
      local result = context:call(verb, { node_id = node_id })
      local waiting = #context:call("revisions").revisions
      ui.done(message .. (waiting > 0 and (", with %d more to review"):format(waiting) or ""), result)
    end
  end
  local actions = { { "Discard it", decide("discard", "Discarded") } }
  if not revision.stale then
    table.insert(actions, 1, { "Accept it into the note", decide("accept", "Accepted") })
  end
  local title = ("%s by %s, %s"):format(kind(revision), revision.author, words.time(revision.created_at))
  diff.show({
    left = left,
    right = { title = title, lines = diff.lines(revision.text) },
    hint = revision.stale and "discard…" or "accept or discard…",
    prompt = title,
    actions = actions,
  })
end

function M.review(context)
  local revisions = context:call("revisions").revisions
  if #revisions == 0 then
    task.stop("No revision is waiting.")
  end
  local chosen = ui.pick(words.count(#revisions, "revision") .. " to review", revisions, function(one)
    return { words.time(one.created_at), one.author, kind(one), words.place(one.node), one.node.label }
  end)
  M.show(context, chosen.node.id)
end

return M
