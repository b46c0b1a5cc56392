-- What changed: since a snapshot (delta), or in one (history).
local diff = require("remind.diff")
local rollback = require("remind.rollback")
local task = require("remind.task")
local ui = require("remind.ui")
local versions = require("remind.versions")
local words = require("remind.words")

local M = {}

local function go_to_first(context, note)
  for _, change in ipairs(note.changes) do
    if change.place then
      return ui.open(change.place)
    end
  end
  local tree = context:try("tree", { file = note.file, depth = 1 })
  ui.open(tree and tree.roots[1] or task.stop("That note is gone or empty."))
end

local function restore_one(context, removed)
  local is_whole_note = removed[1].restore.file ~= nil
  local change = (#removed == 1 or is_whole_note) and removed[1]
    or ui.pick("Restore", removed, function(one) return { one.old } end)
  rollback.bring_back(context, change.restore)
end

--- Shows the changed blocks of one note, and first asks which if there are several.
local function browse(context, notes, before, after)
  if #notes == 0 then
    task.stop("No text changed.")
  end
  local note = #notes == 1 and notes[1]
    or ui.pick(words.count(#notes, "note") .. " changed", notes, function(one)
      return { words.path(one.file, 32), words.count(#one.changes, "block"), one.changes[1].label }
    end)
  local left, right = {}, {}
  for index, change in ipairs(note.changes) do
    if (change.op == "added" or change.op == "removed") and index > 1 and note.changes[index - 1].op == change.op then
      table.insert(change.old and left or right, "") -- One title serves a run of added or removed blocks.
    else
      diff.divide(left, right, change.op)
    end
    vim.list_extend(left, diff.lines(change.old))
    vim.list_extend(right, diff.lines(change.new))
  end
  local function go(view)
    view.close()
    go_to_first(context, note)
  end
  local function back(view)
    view.close()
    browse(context, notes, before, after)
  end
  local removed = vim.tbl_filter(function(change) return change.restore ~= nil end, note.changes)
  local function restore(view)
    view.close()
    restore_one(context, removed)
  end
  local actions = { { "Go to the note", go } }
  actions[#actions + 1] = #removed > 0 and { "Restore what was removed", restore } or nil
  actions[#actions + 1] = #notes > 1 and { "Choose another note", back } or nil
  diff.show({
    left = { title = before, lines = left },
    right = { title = after .. ": " .. note.file, lines = right },
    hint = "go to…",
    prompt = note.file,
    actions = actions,
  })
end

function M.delta(context, time)
  if time then
    return require("remind.past").changed_since(context, time)
  end
  local since = versions.pick(context, "What changed since", versions.scope_at(context, "workspace"), 1)
  local notes = context:call("editor.changes", { since = since.snapshot_id }).notes
  browse(context, notes, words.time(since.created_at), "Now")
end

function M.block_history(context, node_id)
  local scope = { node_id = node_id }
  local version = versions.pick(context, "History of this block", scope)
  local function restore(view)
    view.close()
    -- The version that removed the block holds nothing to restore, so the one before it is meant.
    local snapshot_id = version.new and version.snapshot_id or version.previous
    rollback.preview(context, scope, { snapshot_id = snapshot_id, created_at = version.created_at })
  end
  local function back(view)
    view.close()
    M.block_history(context, node_id)
  end
  local restore_title = version.new and "Restore the version on the right" or "Restore the version on the left"
  diff.show({
    left = { title = "Before", lines = diff.lines(version.old) },
    right = { title = words.time(version.created_at) .. ", " .. version.author, lines = diff.lines(version.new) },
    hint = "restore…",
    prompt = version.title,
    actions = { { restore_title, restore }, { "Choose another version", back } },
  })
end

function M.history(context, name)
  local scope = versions.scope_at(context, name)
  if scope.node_id then
    return M.block_history(context, scope.node_id)
  end
  local version = versions.pick(context, "History of this " .. name, scope)
  local stretch = { since = version.previous, ["until"] = version.snapshot_id, file = scope.file }
  browse(context, context:call("editor.changes", stretch).notes, "Before", words.time(version.created_at))
end

return M
