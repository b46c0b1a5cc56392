-- Propose a summary beside the original, to be edited and then kept.
local diff = require("remind.diff")
local nodes = require("remind.nodes")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

function M.summarize(context)
  local node = context:node()
  if node.revision and node.revision.effect == "covered" then
    task.fail("A summary of this section stands for this block already; see :Remind review")
  end
  local proposal, refusal = context:try("summarize", { node_id = node.id, dry_run = true })
  -- Where only the summariser gives up, a person can still write one. This fails if no summary is allowed.
  local sizes = proposal or context:call("summarize", { node_id = node.id, summary = "?", dry_run = true })
  local original = nodes.original(context, node, "summary")

  local function keep(view, apply)
    local summary = table.concat(view.lines(), "\n")
    local now = nodes.find(context, node.id)
    local text = now and nodes.original(context, now, "summary")
    if text and not vim.deep_equal(text, original) then
      ui.confirm("The original was edited meanwhile.", "Use this summary all the same")
    end
    local result = context:call("summarize", { node_id = node.id, summary = summary, apply = apply })
    view.close()
    local is_revision = result.node and result.node.revision
    local message = is_revision and "Kept as a revision" or "Replaced the text"
    ui.done(("%s: %d tokens for %d"):format(message, result.tokens_after, result.tokens_before), result)
  end
  diff.show({
    left = { title = "Original, " .. words.count(sizes.tokens_before, "token"), lines = original },
    right = {
      title = proposal and ("Summary, %s (edit it here)"):format(words.count(proposal.tokens_after, "token"))
        or "Write a summary here",
      lines = proposal and diff.lines(proposal.summary) or { "" },
      editable = true,
    },
    hint = "keep…",
    prompt = "Summary of " .. words.quoted(node),
    actions = {
      { "Keep it as a revision, and leave the note as it is", function(view) keep(view, false) end },
      { "Replace the text in the note", function(view) keep(view, true) end },
    },
  })
  if refusal then
    task.stop("No summary could be proposed, so write your own.")
  end
end

return M
