-- What changed: since a snapshot (delta), or in one (history).
local diff = require("remind.diff")
local nodes = require("remind.nodes")
local rollback = require("remind.rollback")
local task = require("remind.task")
local ui = require("remind.ui")
local versions = require("remind.versions")
local words = require("remind.words")

local M = {}

local OPERATIONS = { add = "added", mod = "changed", rem = "removed" }

local function by_note(changes)
  local notes, named = {}, {}
  for _, change in ipairs(changes) do
    if not named[change.file] then
      named[change.file] = { file = change.file, changes = {} }
      notes[#notes + 1] = named[change.file]
    end
    table.insert(named[change.file].changes, change)
  end
  return notes
end

local function go_to_first(context, changes)
  for _, change in ipairs(changes) do
    local node = change.new and nodes.find(context, change.node_id)
    if node then
      return ui.open(node)
    end
  end
  local tree = context:try("tree", { file = changes[1].file, depth = 1 })
  ui.open(tree and tree.roots[1] or task.stop("That note is gone or empty."))
end

--- Shows the changed blocks of one note, and first asks which if there are several.
local function browse(context, changes, before, after)
  local notes = by_note(changes)
  if #notes == 0 then
    task.stop("No text changed.")
  end
  local note = #notes == 1 and notes[1]
    or ui.pick(words.count(#notes, "note") .. " changed", notes, function(one)
      return { words.path(one.file, 32), words.count(#one.changes, "block"), one.changes[1].label }
    end)
  local left, right = {}, {}
  for index, change in ipairs(note.changes) do
    if change.op ~= "mod" and index > 1 and note.changes[index - 1].op == change.op then
      table.insert(change.old and left or right, "") -- One title serves a run of added or removed blocks.
    else
      diff.divide(left, right, OPERATIONS[change.op])
    end
    vim.list_extend(left, diff.lines(change.old))
    vim.list_extend(right, diff.lines(change.new))
  end
  local function go(view)
    view.close()
    go_to_first(context, note.changes)
  end
  local function back(view)
    view.close()
    browse(context, changes, before, after)
  end
  diff.show({
    left = { title = before, lines = left },
    right = { title = after .. ": " .. note.file, lines = right },
    hint = "go to…",
    prompt = note.file,
    actions = { { "Go to the note", go }, #notes > 1 and { "Choose another note", back } or nil },
  })
end

local function between(context, from, to)
  return context:call("diff", { from_snapshot_id = from, to_snapshot_id = to }).changes
end

function M.delta(context)
  local since = versions.of_notes(context, "What changed since", nil, 1)
  local head = context:call("snapshots", { limit = 1 }).head
  browse(context, between(context, since.id, head), words.time(since.created_at), "Now")
end

function M.block_history(context, node_id)
  local change = versions.of_block(context, "History of this block", node_id)
  local function restore(view)
    view.close()
    rollback.preview(context, "block", { snapshot_id = change.snapshot_id, node_id = node_id }, change.created_at)
  end
  local function back(view)
    view.close()
    M.block_history(context, node_id)
  end
  diff.show({
    left = { title = "Before", lines = diff.lines(change.old) },
    right = { title = words.time(change.created_at) .. ", " .. change.author, lines = diff.lines(change.new) },
    hint = "restore…",
    prompt = words.message(change),
    actions = { { "Restore the version on the right", restore }, { "Choose another version", back } },
  })
end

function M.history(context, scope)
  if scope == "block" then
    return M.block_history(context, context:node().id)
  end
  local uri = scope == "note" and context:note() or nil
  local snapshot = versions.of_notes(context, "History of this " .. scope, uri)
  local changes = between(context, snapshot.previous, snapshot.id)
  if uri then
    -- By id as well as by name, since the note may have been renamed.
    local own, file = {}, nil
    for _, node in ipairs(nodes.all(context, uri)) do
      own[node.id], file = true, node.file
    end
    changes = vim.tbl_filter(function(change) return own[change.node_id] or change.file == file end, changes)
  end
  browse(context, changes, "Before", words.time(snapshot.created_at))
end

return M
