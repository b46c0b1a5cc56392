-- Remember, recall and consolidate.
local Context = require("remind.context")
local diff = require("remind.diff")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

local TYPES = {
  { "observation", "Something noticed" },
  { "fact", "Kept word for word" },
  { "decision", "A choice that was made" },
  { "preference", "A like or a dislike" },
  { "question", "Still open" },
  { "outcome", "What came of an action" },
  { "task", "Something to do" },
  { "plan", "Steps to take" },
  { "spec", "A requirement" },
  { "meta", "About the way of working" },
}

function M.remember(context, text, at_once)
  local content = vim.trim(text or context.selection or ui.input("Remember: "))
  local prompt = ("Remember “%s” as"):format(words.fit(content, 40))
  local kind = (at_once and TYPES[1] or ui.pick(prompt, TYPES, function(one) return one end))[1]
  local episode = context:in_own_workspace():call("remember", { content = content, episode_type = kind })
  ui.done(("Remembered the %s in %s"):format(kind, episode.file), episode)
end

function M.recall(context, query, to_list)
  query = query or context.selection or ui.input("Recall: ")
  local arguments = { query = query, peek = true, k = 5, episode_k = 15, budget = Context.AMPLE_BUDGET }
  local result = context:in_own_workspace():call("recall", arguments)
  local found = vim.list_extend(result.concepts, result.episodes)
  local function cells(one)
    return { one.episode_type or "concept", words.standing(one) .. (one.content or one.title) }
  end
  if #found == 0 then
    task.stop(("Nothing is remembered of “%s”."):format(query))
  elseif to_list then
    return ui.list("Recall: " .. query, found, function(one) return ("%-12s%s"):format(unpack(cells(one))) end)
  end
  local chosen = ui.pick("Recall: " .. words.fit(query, 80), found, cells, ui.preview)
  ui.open(chosen)
  if chosen.node_id then
    context:call("fetchBatch", { node_ids = { chosen.node_id } })
  end
end

local function outcome(result)
  local parts = { words.count(result.concepts_created, "new concept"), result.concepts_updated .. " updated" }
  parts[3] = result.contradictions_found > 0 and words.count(result.contradictions_found, "contradiction") or nil
  return ("Consolidated %s: %s"):format(words.count(result.episodes_processed, "episode"), table.concat(parts, ", "))
end

function M.consolidate(context)
  local result = context:in_own_workspace():call("consolidate", { force = true })
  if result.warning then
    ui.say(result.warning, vim.log.levels.WARN)
  end
  if not result.snapshot_id then
    task.stop(not result.warning and "No episode is waiting to be consolidated." or nil)
  end
  local snapshot = { snapshot_id = result.snapshot_id }
  local left, right = diff.of_notes(context:call("editor.snapshot", snapshot).sides)
  local function undo(view)
    view.close()
    ui.done("Undid the consolidation", context:go_back("revert", snapshot))
  end
  diff.show({
    left = { title = "Before", lines = left },
    right = { title = outcome(result), lines = right },
    hint = "undo…",
    prompt = outcome(result),
    actions = { { "Keep it", function(view) view.close() end }, { "Undo it", undo } },
  })
end

return M
