-- Propose a summary beside the original, to be edited and then kept.
local diff = require("remind.diff")
local task = require("remind.task")
local ui = require("remind.ui")
local words = require("remind.words")

local M = {}

function M.summarize(context)
  M.of_node(context, context:node().id)
end

--- A summary that the node has already is offered for editing.
function M.of_node(context, node_id)
  local proposal = context:call("editor.proposeSummary", { node_id = node_id })

  local function keep(view, apply)
    local request = { node_id = proposal.node_id, summary = table.concat(view.lines(), "\n"), apply = apply }
    local result, problem, refusal =
      context:try("editor.keepSummary", vim.tbl_extend("force", request, { original = proposal.original }))
    if refusal == "changed" then
      ui.confirm("The original was edited meanwhile.", "Use this summary all the same")
      result = context:call("editor.keepSummary", request)
    elseif problem then
      task.fail(problem)
    end
    view.close()
    local is_revision = result.node and result.node.revision
    local message = is_revision and "Kept as a revision" or "Replaced the text"
    ui.done(("%s: %d tokens for %d"):format(message, result.tokens_after, result.tokens_before), result)
  end
  diff.show({
    left = { title = "Original, " .. words.count(proposal.tokens, "token"), lines = diff.lines(proposal.original) },
    right = {
      title = proposal.refusal and "Write a summary here"
        or ("Summary, %s (edit it here)"):format(words.count(proposal.summary_tokens, "token")),
      lines = vim.split(proposal.summary, "\n", { plain = true }),
      editable = true,
    },
    hint = "keep…",
    prompt = "Summary of " .. words.quoted(proposal),
    actions = {
      { "Keep it as a revision, and leave the note as it is", function(view) keep(view, false) end },
      { "Replace the text in the note", function(view) keep(view, true) end },
    },
  })
  if proposal.refusal then
    task.stop("No summary could be proposed, so write your own.")
  end
end

return M
