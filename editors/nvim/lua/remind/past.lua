-- Asking by time: the words that changed since then, a note as it was, and text that is gone.
local diff = require("remind.diff")
local nodes = require("remind.nodes")
local page = require("remind.page")
local rollback = require("remind.rollback")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local AMPLE_BUDGET = require("remind.context").AMPLE_BUDGET
local LONGEST_LIST = 200
local REMOVALS_READ = 4000
local LONGEST_PASSAGE = 400

local function facts_of(note)
  local facts = { ({ add = "new", rem = "deleted" })[note.op] }
  facts[#facts + 1] = note.moved_from and "moved from " .. note.moved_from or nil
  facts[#facts + 1] = note.words_added > 0 and words.count(note.words_added, "word") .. " added" or nil
  facts[#facts + 1] = note.words_removed > 0 and words.count(note.words_removed, "word") .. " removed" or nil
  return #facts > 0 and table.concat(facts, ", ") or "no words changed"
end

--- The brackets say the same as the colours, for those who cannot tell these apart.
local function chunks_of(edit)
  local chunks = { { ("%5d "):format(edit.line), "LineNr" } }
  local parts = {
    { edit.before, "%s" },
    { edit.removed, "[-%s-]", "Removed" },
    { edit.added, "{+%s+}", "Added" },
    { edit.after, "%s" },
  }
  for _, part in ipairs(parts) do
    if part[1] ~= "" then
      vim.list_extend(chunks, { { " " }, { part[2]:format(words.fit(part[1], LONGEST_PASSAGE)), part[3] } })
    end
  end
  return chunks
end

function M.changed_since(context, time)
  -- Fixed now, since `2 hours ago` would mean something else by the time of a comparison.
  local since = context:outside_personal():call("editor.moment", { time = time, start = true })
  local result = context:call("delta", { since = since.time, budget = AMPLE_BUDGET })
  local when, lines = words.time(since.created_at), {}
  if #result.notes == 0 then
    task.stop(("No note has changed since %s%s."):format(when, result.note and "; " .. result.note or ""))
  end
  for _, note in ipairs(result.notes) do
    local heading = { { note.file, "Title" }, { "  " .. facts_of(note), "Comment" } }
    table.insert(lines, { chunks = heading, target = { note = note } })
    for _, edit in ipairs(note.edits) do
      table.insert(lines, { chunks = chunks_of(edit), target = { note = note, line = edit.line } })
    end
  end
  lines[#lines + 1] = result.more_notes and { chunks = { { "More notes have changed.", "Comment" } } } or nil
  lines[#lines + 1] = result.note and { chunks = { { words.capitalized(result.note), "Comment" } } } or nil

  local function go(target)
    if (target or task.stop()).note.op == "rem" then
      task.stop("That note is gone. :Remind restore brings it back.")
    end
    ui.open({ uri = target.note.uri, line = target.line })
  end
  local function compare(target)
    local sides = context:call("editor.noteSince", { file = (target or task.stop()).note.file, since = since.time })
    local function open(view)
      view.close()
      go(target)
    end
    diff.show({
      left = { title = when, lines = diff.lines(sides.old) },
      right = { title = "Now: " .. sides.file, lines = diff.lines(sides.new) },
      folds_unchanged = true,
      hint = "go to…",
      prompt = sides.file,
      actions = { { "Go to the note", open } },
    })
  end
  local keys = { { "<CR>", "go there", go }, { "d", "compare", compare } }
  page.show({ title = "Changed since " .. when, lines = lines, keys = keys, wraps = true })
end

function M.show(context, time, expand)
  local file = context:note()
  time = time or not expand and ui.input("Show the note as it was (monday, 2026-03-01, 2 hours ago): ") or nil
  local moment = time and context:call("editor.moment", { time = time }) or {}
  local result = context:call("show", { file = file, at = moment.time, expand = expand })
  if expand then
    ui.show_text((result.text:gsub("\n$", "")))
    task.stop(result.note and words.capitalized(result.note), vim.log.levels.WARN)
  end
  local actions = { { "Close", function(view) view.close() end } }
  if result.snapshot_id then
    local function roll_back(view)
      view.close()
      rollback.preview(context, { file = file }, moment)
    end
    table.insert(actions, 1, { "Roll back to it", roll_back })
  end
  local source = (result.file_then or result.file) .. (result.commit and ", from git" or "")
  local title = ("%s: %s"):format(words.time(moment.created_at), source)
  diff.show({
    left = { title = title, lines = diff.lines((result.text:gsub("\n$", ""))) },
    right = { title = "Now", lines = vim.api.nvim_buf_get_lines(context.buffer, 0, -1, false) },
    hint = result.snapshot_id and "roll back…" or "close…",
    prompt = title,
    actions = actions,
  })
end

--- Choosing one of the `hits` of `is:deleted` puts it back. That only adds text, so no diff is shown first.
function M.put_back_one(context, prompt, hits)
  local function cells(hit)
    local text = (hit.restore.file and "(whole note) " or "") .. hit.snippet
    return { words.time(hit.deleted_at), words.path(hit.file, 32), text }
  end
  local function preview(hit)
    local function as_it_was() return (context:try("show", { file = hit.file, at = hit.restore.snapshot_id }) or {}).text end
    return { text = hit.snippet, line = hit.line, fetch = as_it_was }
  end
  local hit = ui.pick(prompt, hits, cells, preview)
  if hit.restore.file and vim.uv.fs_stat(vim.uri_to_fname(hit.uri)) then
    -- A data file goes back as a whole, so what it has gained would be lost.
    return rollback.bring_back(context, vim.tbl_extend("force", hit.restore, { created_at = hit.deleted_at - 1 }))
  end
  local result = context:go_back("rollback", hit.restore)
  ui.open(hit.id and nodes.find(context, hit.id) or hit)
  ui.done(hit.restore.file and "Put back " .. hit.file or ("Put back %s in %s"):format(words.quoted(hit), hit.file), result)
end

--- The search leaves out a note or a block whose words also stand elsewhere. This adds those, shaped like its hits.
local function add_removals(context, hits, text)
  local function key(restore) return restore.file or restore.node_id end
  local listed = {}
  for _, hit in ipairs(hits) do
    listed[key(hit.restore) or ""] = true
  end
  local wanted = vim.split(vim.fn.tolower(text or ""), "%s+", { trimempty = true })
  for _, item in ipairs(context:call("editor.deleted", { limit = REMOVALS_READ }).items) do
    local whole, restore = vim.fn.tolower(item.file .. " " .. item.text:gsub("%z", " ")), item.restore
    if not listed[key(restore)] and vim.iter(wanted):all(function(word) return whole:find(word, 1, true) end) then
      table.insert(hits, {
        id = restore.node_id,
        file = item.file,
        uri = item.uri,
        label = item.label,
        snippet = item.text,
        deleted_at = item.created_at,
        restore = { snapshot_id = restore.snapshot_id, file = restore.file, node_id = restore.node_id },
      })
    end
  end
end

function M.restore(context, text)
  local arguments = { query = "is:deleted " .. (text or ""), peek = true, limit = LONGEST_LIST, budget = AMPLE_BUDGET }
  local hits = context:call("search", arguments).hits
  add_removals(context, hits, text)
  if #hits == 0 then
    task.stop(text and ("No deleted text matches “%s”."):format(text) or "Nothing has been deleted.")
  end
  if not text then
    table.sort(hits, function(a, b) return a.deleted_at > b.deleted_at end)
  end
  M.put_back_one(context, "Put back", vim.list_slice(hits, 1, LONGEST_LIST))
end

return M
